import { onTestFinished } from 'vitest'
import { createGitHubForge } from '../../../src/forge/github/index.ts'
import { commitFile, git, makeRepo } from '../git.ts'
import { scratchFolder } from '../scratch.ts'
import { startGitHub } from './index.ts'
import type { MergeMethod, RepoOptions } from './model.ts'

export const app = 'acme/app'
export const repo = 'github.test/acme/app'

/** The GitHub forge on a clock of the test's, and a checkout of acme/app, or of its `fork`, on the branch `task`. */
export async function gitHubRig(
  options: RepoOptions & { fork?: string; mergeAsync?: boolean; mergeMethod?: MergeMethod; timeoutMs?: number } = {},
) {
  const { fork, mergeAsync, mergeMethod = null, timeoutMs = 10_000, ...repoOptions } = options
  const dir = scratchFolder()
  const github = await startGitHub(dir, { mergeAsync })
  onTestFinished(github.close)
  const root = makeRepo(dir)
  const bare = github.host(root, fork ?? app, { ...repoOptions, forkOf: fork && app })
  git(root, 'checkout', '-b', 'task')

  const clock = { now: Date.now() }
  const forgeWith = (env: NodeJS.ProcessEnv, hosts: object = github.settings.hosts) =>
    createGitHubForge({ env, hosts, mergeMethod, timeoutMs, now: () => clock.now })
  const place = { target: repo, source: `github.test/${fork ?? app}`, remote: 'origin' }

  function pushFile(file = 'a', content = 'ours') {
    const head = commitFile(root, file, content)
    git(root, 'push', 'origin', 'task')
    return head
  }

  function openPr() {
    const head = pushFile()
    const { number, url } = github.openPr(app, { branch: 'task', from: fork ?? app })
    return { head, number, url, key: { repo, number } }
  }

  return { dir, root, bare, github, clock, place, forge: forgeWith(github.env), forgeWith, pushFile, openPr }
}
