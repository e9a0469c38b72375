import { expect, test } from 'vitest'
import { mayCreatePr, prsCreatedByCommand } from './created-prs.ts'

const pr = (number: number) => `https://github.com/acme/app/pull/${number}`

test.for<[string, string, number[]]>([
  ['git push -u origin work && gh pr create --fill', `remote: ${pr(1)} is related\n${pr(7)}\n`, [7]],
  ['gh -R acme/app pr create -t "pr view" -b "$(cat notes)"', pr(7), [7]],
  ['gh api repos/acme/app/pulls -f head=work', JSON.stringify({ html_url: pr(7), body: `"url": "${pr(1)}"` }), [7]],
  ['gh api -X POST repos/acme/app/pulls --input pr.json --jq .html_url', pr(7), [7]],
  ['gh pr list --json url -q .[].url; gh pr create --fill', [pr(1), pr(2), pr(7)].join('\n'), [7]],
  ['gh pr create --fill && gh pr view 1 --json url', `${pr(7)}\n{"url":"${pr(1)}"}`, [7]],
  ['gh pr create -H one -f; gh pr create -H two -f', `${pr(7)}\n${pr(8)}`, [7, 8]],
  ['gh pr create -f || gh pr view --json url -q .url', `a pull request already exists:\n${pr(1)}\n${pr(1)}`, []],
  ['gh pr create --dry-run', pr(1), []],
  ['gh pr view 1 --json url -q .url', pr(1), []],
  ['gh api repos/acme/app/pulls', JSON.stringify([{ html_url: pr(1) }]), []],
  ['gh api -X GET repos/acme/app/pulls -f state=open', JSON.stringify([{ html_url: pr(1) }]), []],
  ['gh api repos/acme/app/pulls/1/reviews -f event=COMMENT', JSON.stringify({ html_url: pr(1) }), []],
  ['echo "gh pr create"; cat links', pr(1), []],
])('%s', ([line, output, numbers]) => {
  expect(mayCreatePr(line) ? prsCreatedByCommand(line, output) : []).toEqual(numbers.map(pr))
})
