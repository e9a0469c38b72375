import { askGit, git, lines } from './git.ts'
import { branchInHeadFile, commitInBranchFile, mayTrackRemotes } from './ref-files.ts'

export interface BranchTip {
  ref: string
  commit: string
}

/** Git's rules for a branch's name. They also keep it from being read as a flag, a range or a pattern. */
export function isBranchName(name: string): boolean {
  return !/^$|^@$|^HEAD$|^[-/]|[/.]$|(^|\/)\.|\.lock(\/|$)|\.\.|\/\/|@\{|[~^:?*[\\]|[^!-~\u0080-\uffff]/.test(name)
}

/** Null unless that is the hash of a commit which the repository still has. */
export async function findCommit(root: string, hash: string): Promise<string | null> {
  return /^[0-9a-f]{4,64}$/.test(hash) ? resolveCommit(root, hash) : null
}

export async function headCommit(folder: string): Promise<string | null> {
  return resolveCommit(folder, 'HEAD')
}

export async function branchHead(root: string, branch: string): Promise<string | null> {
  return isBranchName(branch) ? (commitInBranchFile(root, branch) ?? resolveCommit(root, `refs/heads/${branch}`)) : null
}

/** Null when detached. */
export async function currentBranch(folder: string): Promise<string | null> {
  const known = branchInHeadFile(folder)
  if (known) return known
  return (await askGit(folder, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '') ?? null
}

/** `origin` comes first. */
export async function listRemotes(root: string): Promise<string[]> {
  const remotes = lines(await git(root, ['remote']))
  return remotes.sort((a, b) => Number(b === 'origin') - Number(a === 'origin'))
}

/** The local branch of that name, then its remote-tracking ones: those that exist. */
export async function branchTips(root: string, branch: string): Promise<BranchTip[]> {
  if (!isBranchName(branch)) return []
  const only = mayTrackRemotes(root) ? undefined : commitInBranchFile(root, branch)
  if (only) return [{ ref: `refs/heads/${branch}`, commit: only }]
  const patterns = [`refs/heads/${branch}`, `refs/remotes/**/${branch}`]
  const listed = lines(await git(root, ['for-each-ref', '--format=%(refname) %(objectname)', ...patterns]))
  const remotes = listed.some((line) => line.startsWith('refs/remotes/')) ? await listRemotes(root) : []
  const refs = [`refs/heads/${branch}`, ...remotes.map((name) => `refs/remotes/${name}/${branch}`)]
  return refs.flatMap((ref) => {
    const commit = listed.find((line) => line.startsWith(`${ref} `))?.slice(ref.length + 1)
    return commit ? [{ ref, commit }] : []
  })
}

export async function isAncestor(root: string, ancestor: string, descendant: string): Promise<boolean> {
  const pair = [ancestor, descendant]
  return (await askGit(root, ['merge-base', '--is-ancestor', ...pair], { onlyAbout: pair })) !== null
}

/** Where `head` parted from the others. Null when they share no history. */
export function forkPoint(root: string, head: string, ...others: string[]): Promise<string | null> {
  return askGit(root, ['merge-base', head, ...others], { onlyAbout: [head, ...others] })
}

/** The branches, tags and remote-tracking branches that keep a commit. */
export async function refsContaining(root: string, commit: string): Promise<string[]> {
  const kinds = ['refs/heads', 'refs/remotes', 'refs/tags']
  return lines(await git(root, ['for-each-ref', '--format=%(refname)', `--contains=${commit}`, ...kinds]))
}

function resolveCommit(folder: string, revision: string): Promise<string | null> {
  return askGit(folder, ['rev-parse', '--quiet', '--verify', `${revision}^{commit}`])
}
