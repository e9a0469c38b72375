import { type GitOptions, git, gitFailure, lines, tryGit } from '../../host/git.ts'
import { findCommit, isBranchName } from '../../host/refs.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import { ForgeUnavailable, type Place } from '../hosted.ts'
import { splitRepo } from './addresses.ts'
import type { Remote } from './places.ts'

/** Long enough for a large push and its hooks. */
const transferTimeoutMs = 10 * 60_000
/** What git writes in a remote-tracking branch's reflog after a push, and never after a fetch. */
const pushed = 'update by push'
const unreachable =
  /unable to access|Could not read from remote|could not read (Username|Password)|Authentication failed|RPC failed|remote end hung up/

export async function push(repoPath: string, place: Place, branch: string, commit: string): Promise<void> {
  requireBranchName(branch)
  const [ref, tracking] = [`refs/heads/${branch}`, `refs/remotes/${place.remote}/${branch}`]
  const hash = await findCommit(repoPath, commit)
  if (!hash) throw new Refusal('missing', 'branch_gone', { branch, root: repoPath })

  // A bare --force-with-lease would trust a commit of someone else's as soon as it had been fetched.
  const reflog = await tryGit(repoPath, ['reflog', 'show', '--format=%H %gs', tracking, '--'])
  const lastPushed = lines(reflog.stdout)
    .find((line) => line.endsWith(` ${pushed}`))
    ?.split(' ')[0]
  const attempts = [[], ...(lastPushed ? [[`--force-with-lease=${ref}:${lastPushed}`]] : [])]
  for (const flags of attempts) {
    const args = ['push', '--porcelain', '--no-follow-tags', ...flags, '--', place.remote, `${hash}:${ref}`]
    if ((await transfer(repoPath, place, args)) === 'rejected') continue
    // Git leaves this out in a single-branch clone.
    await git(repoPath, ['update-ref', '--create-reflog', '-m', pushed, tracking, hash])
    return
  }
  throw new Refusal('conflict', 'github_push_diverged', { branch, remote: place.remote })
}

/** Where no remote names the target, its base is kept as the remote-tracking branch of the fork's remote. */
export async function fetchBase(repoPath: string, place: Place, base: string, remotes: Remote[]): Promise<void> {
  requireBranchName(base)
  const fetch = (from: string, into: string): string[] => [
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-recurse-submodules',
    '--',
    from,
    `+refs/heads/${base}:refs/remotes/${into}/${base}`,
  ]
  const name =
    remotes.find(({ repo }) => repo === place.target)?.name ?? (place.target === place.source ? place.remote : null)
  if (name) return void (await transfer(repoPath, place, fetch(name, name)))

  const fork = remotes.find((remote) => remote.name === place.remote)
  if (!fork) throw new Refusal('missing', 'github_repo_missing', { repo: place.source })
  const parent = splitRepo(place.target)
  const url = fork.url.replace(/[\w-]+\/[\w.-]+\/?$/, `${parent.owner}/${parent.name}.git`)
  await transfer(repoPath, place, fetch('vigie-parent', fork.name), withSetting('remote.vigie-parent.url', url))
}

/** By the environment, since a URL may hold a password, and anyone can read a command line. */
function withSetting(key: string, value: string): GitOptions {
  const index = Number(process.env.GIT_CONFIG_COUNT ?? 0)
  return {
    env: { GIT_CONFIG_COUNT: `${index + 1}`, [`GIT_CONFIG_KEY_${index}`]: key, [`GIT_CONFIG_VALUE_${index}`]: value },
  }
}

async function transfer(
  repoPath: string,
  place: Place,
  args: string[],
  options?: GitOptions,
): Promise<'done' | 'rejected'> {
  const { host } = splitRepo(place.target)
  const result = await tryGit(repoPath, args, { ...options, timeoutMs: transferTimeoutMs })
  if (result.exitCode === 0) return 'done'
  if (/^!\t.*\t\[rejected\]/m.test(result.stdout)) return 'rejected'
  const output = `${result.stderr}${result.stdout}`
    .replace(/:\/\/[^/@\s]+@/g, '://')
    .trim()
    .slice(-4096)
  if (unreachable.test(output)) throw new ForgeUnavailable(text('github_git_unreachable', { host, output }), null)
  throw gitFailure(repoPath, args, { ...result, stderr: output })
}

function requireBranchName(branch: string): void {
  if (!isBranchName(branch)) throw new Refusal('invalid', 'branch_name_invalid', { branch })
}
