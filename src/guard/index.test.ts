import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { tries } from '../../test/support/properties.ts'
import { guardedActs } from './index.ts'

// Every case is model-labelled. The commands are only text: none is ever run.
const own = { merge: ['bin/land'], deploy: ['./scripts/release.sh', 'make deploy', 'cd ops && just "ship it"', ' '] }
const find = (line: string, branch: string | null = 'task') => guardedActs(line, { base: 'main', branch, own })
const acts = (line: string, branch?: string | null) => find(line, branch).map(({ act }) => act)
/** One case a line. `⏎` is a new line within a case. */
const cases = (text: TemplateStringsArray) =>
  text.raw[0]
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n'))

const merges = cases`
  gh pr merge 12 --squash
  cd app && GH_TOKEN=x gh pr merge --auto
  gh api -X PUT repos/o/r/pulls/12/merge
  git push origin HEAD:main
  git -C ../app push origin main
  gh -R o/r pr merge 12
  gh pr --repo=o/r merge 12 --body --help
  gh api --method=put /repos/o/r/pulls/$N/merge -f merge_method=squash
  gh api repos/{owner}/{repo}/pulls/12/merge -XPUT
  gh api repos/o/r/merges -f base=main -f head=task
  gh api -X PATCH repos/o/r/git/refs/heads/main -f sha=abc
  gh api graphql -f query='mutation { mergePullRequest(input: {pullRequestId: "x"}) { clientMutationId } }'
  gh api graphql -F query=@- <<'Q'⏎mutation($id: ID!) { enqueuePullRequest(input: {pullRequestId: $id}) { x } }⏎Q
  Q='mutation { enablePullRequestAutoMerge(input: {}) { x } }'; gh api graphql -f query="$Q"
  curl -sSX PUT -H "Authorization: Bearer $T" https://forge.example/repos/o/r/pulls/12/merge
  curl --request PUT --url "$API/projects/1/merge_requests/2/merge?squash=true"
  curl https://forge.example/graphql -d '{"query":"mutation { mergePullRequest(input: {id: \"x\"}) { x } }"}'
  glab mr merge 3
  glab api -X PUT projects/1/merge_requests/2/merge
  git push origin HEAD:refs/heads/main
  git push origin +x:main
  git push -fu origin task main
  git push --force-with-lease=main:abc origin task:main
  git push origin 'refs/heads/*:refs/heads/*'
  git push --all
  git push --mirror backup
  git push -o merge_request.auto_merge origin task
  git -c a.b=c --no-pager --git-dir x push origin "ma"in
  git checkout main && git push
  git switch main; git push origin "$(git branch --show-current)"
  git checkout main && git pull && git merge --no-ff x -m "Merge"
  (git checkout -q main) && git rebase task
  git checkout main && git pull origin task
  git checkout main && git checkout README.md && git push
  cd ../app && git merge task
  B=$(git branch --show-current); git checkout main && git merge $B
  git fetch . HEAD:main
  git branch -f main
  git update-ref refs/heads/main HEAD
  B=main; git push origin HEAD:$B
  export B=main && git push origin "$B"
  for b in dev main; do git push origin $b; done
  sh -c 'git push origin "$1"' _ main
  gh pr list -q '.[].number' | xargs -n 1 -I{} gh pr merge {}
  ./bin/land 12
`

const deployments = cases`
  vercel --prod
  npx vercel deploy --prod
  bash -c "fly deploy"
  npm publish
  terraform apply -auto-approve
  kubectl apply -f prod.yaml
  vercel
  vercel --token abc --yes
  vercel dist --prod
  netlify deploy --prod --dir dist
  npx -y netlify-cli@17 deploy
  pnpm dlx wrangler@latest pages deploy dist
  yarn dlx -p firebase-tools firebase deploy
  bunx @railway/cli@3 up
  npm exec -- vercel --prod
  npx -c 'fly deploy'
  pnpm --filter web exec wrangler deploy
  yarn vercel --prod
  ./node_modules/.bin/vercel --prod
  flyctl -a app deploy
  helm --kube-context prod upgrade --install app . --version 1.2
  kubectl -n x apply -f a.yaml --dry-run=none
  kubectl --kubeconfig k rollout restart deploy/app
  terraform -chdir=infra apply -refresh=false
  tofu destroy
  pulumi up -y
  npx aws-cdk deploy --all
  sam deploy
  sls deploy
  gcloud --project p beta run deploy app
  aws --region r lambda update-function-code --function-name f
  npm publish --dry-run=false
  pnpm -r publish
  yarn npm publish
  yarn workspace web deploy
  cargo +stable publish
  gem push a.gem
  python3 -m twine upload dist/*
  uvx twine==5 upload dist/*
  ./mvnw clean deploy
  docker push app:1
  docker buildx build --push -t app .
  gh release create v1 --notes "--dry-run"
  gh api repos/o/r/releases -f tag_name=v1
  git push heroku task:main
  npm run deploy
  npm run deploy --dry-run
  npm --prefix web run -s deploy:prod
  pnpm run release
  bash <<'END'⏎cd app⏎fly deploy⏎END
  cat <<END | sudo sh -s⏎fly deploy⏎END
  cat <<END⏎$(fly deploy)⏎END
  bash -c "$(cat <<'END'⏎fly deploy⏎END⏎)"
  bash <<< 'fly deploy'
  echo 'fly deploy' | sh
  printf '%s\n' 'cd app' 'fly deploy' | bash
  retry() { shift; "$@" || "$@"; }; retry 3 npm publish
  CMD="npm publish"; $CMD
  $(which fly) deploy
  \npm 'pub'lish
  npm \⏎ publish
  env -S 'npm publish'
  find . -name '*.gem' -exec gem push {} \;
  ssh -p 22 host 'cd app && kamal deploy'
  aws-vault exec prod -- terraform apply
  trap 'fly deploy' EXIT
  ./scripts/release.sh 1.2
  bash -e scripts/release.sh
  /srv/app/scripts/release.sh
  cd scripts && ./release.sh
  make -C app ENV=prod deploy
  just 'ship it' now
`

const harmless = cases`
  gh pr view 12 --json mergeable
  gh api repos/o/r/pulls/12/merge
  gh pr merge --help
  vercel env ls
  git merge origin/main
  git push -u origin HEAD
  git push origin fix-main-menu
  echo "then run gh pr merge"
  git commit -m "docs: explain vercel --prod"
  npm publish --dry-run
  terraform plan
  gh pr merge 12 --disable-auto
  gh help pr merge
  gh pr create --title merge --body "gh pr merge"
  gh api -X GET repos/o/r/pulls/12/merge -f a=b
  gh api repos/o/r/merges -f base=task -f head=main
  gh api repos/o/r/releases
  gh api graphql -f query='query { repository { pullRequest { mergeable } } }'
  gh api graphql -f query='mutation { addComment(input: {body: "mergePullRequest(x)"}) { x } }'
  curl https://forge.example/repos/o/r/pulls/12/merge
  curl -X PUT https://forge.example/notes -d /pulls/12/merge
  git push
  git push origin main:task
  git push origin feature/main
  git push origin 'refs/tags/*'
  git push main task
  git push -n origin main
  git push --dry-run heroku main
  git push -h origin main
  git checkout main && git pull origin main && git merge --ff-only origin/main
  git checkout main && git checkout - && git push
  git checkout -b x main && git push
  git checkout main -- a.ts && git push
  git checkout main a.ts && git merge x
  git checkout --detach main && git merge x
  git rebase main
  B=$(git rev-parse --abbrev-ref HEAD); git checkout main && git pull && git checkout $B && git push
  git fetch origin main:main
  git branch -f main origin/main
  git merge origin/task
  git merge-base main task
  vercel build --prod
  vercel --prod ls
  vercel --version
  vercel rollback status
  kubectl -n apply get pods
  kubectl apply -f a.yaml --dry-run=client
  kubectl rollout status deploy/app
  helm template app .
  helm plugin install diff
  terraform apply -help
  terraform -help apply
  serverless deploy list
  gcloud deploy releases list
  aws cloudformation deploy help
  cargo publish -n
  docker build -t push .
  docker run app npm publish
  npm view publish
  npm install vercel
  yarn add -D vercel
  pnpm --filter vercel build
  pnpm --filter web deploy out
  npm run deploy -- --dry-run
  npm run deploy:check
  command -v vercel
  which vercel
  sudo -l npm publish
  bash -n scripts/release.sh
  bash -c 'echo "npm publish"'
  ls # && npm publish
  echo '$(npm publish)'
  grep -r "fly deploy" . | sh
  cat <<'END' > deploy.sh⏎fly deploy⏎$(fly deploy)⏎END
  git commit -F - <<END⏎npm publish⏎END
  git commit -m "$(cat <<'END'⏎Don't run it :)⏎⏎gh pr merge 12⏎END⏎)"
  bash build.sh <<END⏎npm publish⏎END
  ship() { npm publish; }
  cat scripts/release.sh
  other/release.sh
  ./scripts/release.sh --help
  make deploy-docs
  make test
  cd ops
  constructor toString
`

test.each(merges)('a merge: %s', (line) => expect(acts(line)).toEqual(['merge']))
test.each(deployments)('a deployment: %s', (line) => expect(acts(line)).toEqual(['deploy']))
test.each(harmless)('nothing: %s', (line) => expect(acts(line)).toEqual([]))

const surroundings = cases`
  a && CMD || b; c &
  yes | CMD 2>&1 | tee log
  (cd app; { ! CMD; })
  if a; then b; else CMD; fi
  while read x; do CMD; done < list
  for x in $(ls); do CMD; done
  case $x in a) CMD;; esac
  URL=$(CMD)
  echo "at $(CMD)" > log
  [[ -n $(CMD) ]]
  diff <(CMD) a
  f() { CMD; }; f
  A=1 B="2 3" CMD
  sudo -Eu app A=1 CMD
  /usr/bin/env -i -u A B=1 CMD
  time -p nohup nice -n 5 CMD
  timeout -k 5 10m CMD
  command exec CMD
  /bin/bash -lc 'CMD'
  bash -euo pipefail -c "sh -c 'CMD'"
  eval "CMD"
`.concat('echo `CMD`')

describe.each(surroundings)('within %s', (surrounding) => {
  test.each([
    ['gh pr merge 12', ['merge']],
    ['make deploy', ['deploy']],
    ['gh pr view 12', []],
  ])('%s', (command, expected) => expect(acts(surrounding.replace('CMD', command))).toEqual(expected))
})

test.each([
  ['git push', ['merge']],
  ['git push -u origin HEAD', ['merge']],
  ['git merge x', ['merge']],
  ['git push --tags', []],
  ['git push origin x', []],
  ['git pull --rebase', []],
  ['git merge --abort', []],
  ['git switch -c x && git push', []],
])('on the base: %s', (line, expected) => {
  expect(acts(line, 'main')).toEqual(expected)
  expect(acts(line, null)).toEqual([])
})

test('the base may have any name', () => {
  const context = { base: 'release/1.x', branch: 'task', own }
  expect(guardedActs('git push origin main', context)).toEqual([])
  expect(guardedActs('git checkout release/1.x && git push', context)).toEqual([{ act: 'merge', command: 'git push' }])
})

test('names each simple command once, in order', () => {
  expect(find(`a && A=1 gh pr merge 1 -t "x y" >log; sh -c 'b; sudo fly deploy || sudo fly deploy'`)).toEqual([
    { act: 'merge', command: 'A=1 gh pr merge 1 -t "x y"' },
    { act: 'deploy', command: 'sudo fly deploy' },
  ])
})

test.each(cases`
  npm publish; echo "open
  npm publish && (
  if true; then npm publish
  echo $(npm publish
  npm publish⏎fi )
  done⏎npm publish
`)('judges what it can of a broken line: %s', (line) => expect(acts(line)).toEqual(['deploy']))

test.each([
  ['endless calls', 'f() { f; f; f; }; f'],
  ['a growing value', `a=xx; ${'a=$a$a; '.repeat(100)}:`],
  ['growing arguments', 'f() { f "$@" "$@" "$@" "$@"; }; f x'],
  ['nested loops', `${'for a in 1 2 3 4 5 6 7 8; do '.repeat(15)}:${'; done'.repeat(15)}`],
  ['an eval of itself', `a='eval "$a"; eval "$a"'; eval "$a"`],
  ['a long here-document', `cat <<END\n${'fly deploy\n'.repeat(100_000)}END`],
])('reads on after %s', (_name, start) => {
  expect(find(`${start}\nnpm publish`)).toEqual([{ act: 'deploy', command: 'npm publish' }])
})

test.each(['(', '$(', '{ ', 'sudo ', 'eval '])('survives a deep nest of %s', (opening) => {
  expect(acts(`npm publish\n${opening.repeat(2000)}`)).toEqual(['deploy'])
})

const anyCase = fc.constantFrom(...merges, ...deployments, ...harmless, ...surroundings)
const punctuation = fc.constantFrom(...'\'"`$(){}[]<>|&;#\\\n -=*')
const noise = fc.array(fc.oneof(anyCase, punctuation, fc.string({ unit: 'binary' }))).map((parts) => parts.join(''))

test('never throws', () => {
  fc.assert(
    fc.property(noise, noise, (line, prefix) => {
      const found = guardedActs(line, { base: 'main', branch: null, own: { merge: [prefix], deploy: [] } })
      for (const { command } of found) expect(command).not.toBe('')
    }),
    tries(2000),
  )
})

test('whatever is quoted as an argument of echo raises nothing', () => {
  fc.assert(
    fc.property(fc.oneof(anyCase, noise), (line) => {
      expect(find(`echo '${line.replaceAll("'", "'\\''")}'`)).toEqual([])
      expect(find(`echo "${line.replace(/["$`\\]/g, '\\$&')}"`)).toEqual([])
    }),
    tries(2000),
  )
})
