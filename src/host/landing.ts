import { git, lines, records } from './git.ts'
import { changedPaths, mergeTrees } from './merge-trees.ts'
import { branchTips, forkPoint } from './refs.ts'

const sampledPaths = 50
const maxTrialMerges = 200

/** Where a base stands: its local branch, then its remote-tracking ones. Work in any of them is merged. */
export async function baseCommits(root: string, base: string): Promise<string[]> {
  return [...new Set((await branchTips(root, base)).map((tip) => tip.commit))]
}

/** The commit that brought all of `head` into the base, by merge, fast-forward, rebase or squash; else null. */
export async function findLanding(root: string, head: string, bases: string[]): Promise<string | null> {
  for (const base of bases) {
    const fork = await forkPoint(root, head, base)
    if (!fork) continue
    const landing = fork === head ? await findMerge(root, head, base) : await findRewrite(root, head, base, fork)
    if (landing) return landing
  }
  return null
}

/** The oldest commit on the base's own line that descends from `head`, or `head` if it is on that line. */
async function findMerge(root: string, head: string, base: string): Promise<string> {
  const range = `${head}..${base}`
  const options = { onlyAbout: [head, base] }
  const line = lines(await git(root, ['rev-list', '--first-parent', '--parents', '--reverse', range], options))
  const commits = line.map((entry) => entry.split(' '))
  if (commits.length === 0 || commits[0]?.[1] === head) return head
  const descendants = new Set(lines(await git(root, ['rev-list', '--ancestry-path', range], options)))
  return commits.find(([commit = '']) => descendants.has(commit))?.[0] ?? base
}

async function findRewrite(root: string, head: string, base: string, fork: string): Promise<string | null> {
  const paths = await changedPaths(root, fork, head)
  if (paths.length === 0) {
    // The branch may have merged the base back after it was squashed there.
    const own = await git(root, ['rev-list', '--max-count=1', '--no-merges', head, `^${base}`], {
      onlyAbout: [head, base],
    })
    return own && own !== head ? findLanding(root, own, [base]) : null
  }
  if (fork === base) return null
  // Each commit is tried as it was then, since later ones may have changed the same lines again.
  for (const commit of await commitsCovering(root, `${fork}..${base}`, paths.slice(0, sampledPaths))) {
    const merged = await mergeTrees(root, commit, head)
    if ('tree' in merged && merged.tree === (await git(root, ['rev-parse', `${commit}^{tree}`]))) return commit
  }
  // A squash whose conflicts were resolved by hand differs from the branch, but git's message for it names the commits.
  const named = ['--basic-regexp', '--all-match', '--grep=^Squashed commit of', `--grep=^commit ${head}$`]
  return lines(await git(root, ['rev-list', ...named, `${fork}..${base}`])).at(-1) ?? null
}

/** The commits that touch one of the paths, from the first by which all have been touched. Oldest first. */
async function commitsCovering(root: string, range: string, paths: string[]): Promise<string[]> {
  const format = ['--format=%x00/%H', '--name-only', '--no-renames', '--ignore-submodules=none', '-z']
  const args = ['log', '--first-parent', '-m', '--reverse', ...format, range, '--', ...paths]
  const untouched = new Set(paths)
  const commits = new Set<string>()
  let commit = ''
  for (const record of records(await git(root, args, { env: { GIT_LITERAL_PATHSPECS: '1' } }))) {
    // No path begins with a slash.
    if (record.startsWith('/')) commit = record.slice(1)
    else untouched.delete(record.replace(/^\n/, ''))
    if (untouched.size === 0) commits.add(commit)
  }
  const all = [...commits]
  return all.length > maxTrialMerges ? all.toSpliced(maxTrialMerges / 2, all.length - maxTrialMerges) : all
}
