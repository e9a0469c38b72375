import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import { forbiddenIn, writesIn } from './shared-checkout.ts'

const actOf = (line: string) =>
  forbiddenIn(line, '/work/game', ['/work/game', '/work/addon'], () => false)[0]?.act ?? null

test.for([
  ['git add a.ts && git commit -m "Add --help"', 'commit'],
  ['git commit -m --dry-run', 'commit'],
  ['bash -c "cd src; git -c user.name=x commit --amend"', 'commit'],
  ['git -C ../addon commit -am x', 'commit'],
  ['(cd /tmp && ls); git cherry-pick abc', 'commit'],
  ['cd "$SOMEWHERE" && git commit', 'commit'],
  ['cd /tmp && git --git-dir=/work/game/.git commit', 'commit'],
  ['git push origin HEAD', 'push'],
  ['git add -A', 'stage'],
  ['git add -vu', 'stage'],
  ['cd src && git stage -- .', 'stage'],
  ["git add a.ts 'src/*.ts'", 'stage'],
  ['git add src/', 'stage'],
  ['git add :/', 'stage'],
  ['git add -A a.ts .gitignore; git add -n .; git -C /tmp/fixture add -A', null],
  ['git stash', 'discard'],
  ['git reset --hard', 'discard'],
  ['git checkout -- .', 'discard'],
  ['git restore src/a.ts', 'discard'],
  ['git switch other', 'discard'],
  ['git clean -fdx', 'discard'],
  ['git pull --rebase', 'discard'],
  ['ls | xargs git checkout', 'discard'],
  ['rm -rf *', 'discard'],
  ['git rm -r .', 'discard'],
  ['rm -f .git/index.lock', 'discard'],
  ['cd .. && rm -r addon', 'discard'],
  ['git diff | git apply -R', 'discard'],
  ['git subtree pull --prefix lib origin main', 'commit'],
  ['git subtree push --prefix lib origin main', 'push'],
  ['git apply -R mine.patch; git subtree split --prefix lib', null],
  ['git status; git diff; git log -3; git show HEAD:a.ts; git branch', null],
  ['git stash list; git clean -n; git push --dry-run; git commit --help', null],
  ['echo "git commit"; grep -r "git reset --hard" docs', null],
  ['cd /tmp/fixture && git init && git commit -m x', null],
  ['git -C /work/game-tools commit', null],
  ['rm -rf build; git mv a.ts b.ts; mv notes/a.md .', null],
])('%s: %s', ([line, act]) => expect(actOf(line)).toBe(act))

test('staging a folder is refused with no slash after its name', () => {
  const root = dirname(import.meta.dirname)
  const lines = ['git add guard', 'git -C web add -- ../guard', 'git add guard/index.ts guard/index.ts/none removed']
  expect(lines.map((line) => forbiddenIn(line, root, [root], existsSync)[0]?.act)).toEqual([
    'stage',
    'stage',
    undefined,
  ])
})

test.for<[string, string[]]>([
  ['echo a > a.txt; echo b >> "sub dir/b.txt" 2>&1; make >/dev/null', ['a.txt', 'sub dir/b.txt']],
  ['> a.txt', ['a.txt']],
  ['{ echo a; } > a.txt', ['a.txt']],
  ['cd src && cat <<END > ../a.txt\nhello\nEND', ['a.txt']],
  ['(cd src; tee -a a.txt); truncate -s 0 b.txt', ['src/a.txt', 'b.txt']],
  ["sed -i.bak -e 's/a/b/' a.txt b.txt; sed -Ei 's/a/b/' c.txt; sed -n 1p d.txt", ['a.txt', 'b.txt', 'c.txt']],
  ["perl -pi -e 's/a/b/' a.txt", ['a.txt']],
  ['for f in a b; do rm -- $f.txt; done', ['a.txt', 'b.txt']],
  ['cp a.txt out', ['out', 'out/a.txt']],
  ['git mv a.txt b.txt', ['b.txt', 'b.txt/a.txt', 'a.txt']],
  ['chmod +x run.sh; chmod -x old.sh', ['run.sh', 'old.sh']],
  ["apply_patch <<'END'\n*** Begin Patch\n*** Update File: a.txt\n*** Move to: b.txt\nEND", ['a.txt', 'b.txt']],
  ['cat a.txt < b.txt | grep "x > y"; echo a > "$OUT"', []],
])('%s writes %j', ([line, paths]) => {
  expect(writesIn(line, '/game').map(({ path }) => path.replace('/game/', ''))).toEqual(paths)
})
