// One repository, whose branches are lists of commits, and its forge.
import type * as GitHub from '../../../src/forge/github/index.ts'
import type { HostedForge } from '../../../src/forge/hosted.ts'
import type * as LocalForge from '../../../src/forge/local/index.ts'
import type * as Branches from '../../../src/host/branches.ts'
import type * as Refs from '../../../src/host/refs.ts'
import type * as Repository from '../../../src/host/repository.ts'
import type * as Shell from '../../../src/host/shell.ts'
import type * as Worktrees from '../../../src/host/worktrees.ts'
import { text } from '../../../src/rules/text/text.ts'
import { mergeBranch } from '../world/forge.ts'
import { MINUTE } from '../world/timeline.ts'
import type { Work } from '../world/work.ts'
import { world } from './current.ts'

/** The names of a task's branch, worktree and session all end in its id. */
export function workNamed(name: string): Work {
  return world.work(name.slice(name.lastIndexOf('-') + 1))
}

export const repository = {
  inspectRepository: async (root) => ({ root }),
  defaultBranch: async () => 'main',
  resolveBase: async () => ({ base: 'main', commit: 'start' }),
  readCommittedFile: async () => 'setup: setup\nverify: verify\n',
} satisfies Partial<typeof Repository>

export const refs = {
  branchHead: (_root, branch) => world.server.look(() => workNamed(branch).head),
} satisfies Partial<typeof Refs>

export const branches = {
  branchFiles: async (_root, [branch = '']) => [workNamed(branch).branchLogPath],
  readBranch({ branch }) {
    const work = workNamed(branch)
    world.meddle(work)
    return world.server.look(() => ({
      head: work.head,
      commits: (work.branch?.commits.slice(work.branch.merged) ?? [])
        .map((hash) => ({ hash, subject: hash }))
        .reverse(),
      merged: work.isMerged,
      dirty: work.branch?.isDirty ? ['draft.txt'] : [],
      onBranch: true,
    }))
  },
} satisfies Partial<typeof Branches>

export const worktrees = {
  createWorktree: ({ path }) =>
    world.server.act(workNamed(path), () => {
      const work = workNamed(path)
      if (work.everStarted) world.fail('errors', work.id, 'a worktree that an agent has used was made again')
      work.branch = { commits: [], merged: 0, isDirty: false }
      world.disk.write(path)
      world.disk.write(work.branchLogPath)
    }),
  discardWorktree: ({ path }) => world.server.act(workNamed(path), () => void world.disk.files.delete(path)),
  restoreWorktree: ({ path }) => world.server.act(workNamed(path), () => world.disk.write(path)),
  removeWorktreeIfSafe: ({ path }) =>
    world.server.act(workNamed(path), () => {
      world.disk.files.delete(path)
      world.happen(workNamed(path), 'server: removed a worktree')
      return { removed: true } as const
    }),
} satisfies Partial<typeof Worktrees>

export const shell = {
  shellQuote: (word) => word,
  runShell(command, { cwd }) {
    const work = workNamed(cwd)
    const run = (): Shell.ShellResult => {
      const fails =
        command === 'setup' ? world.strikes('setup fails', work) : world.isStormy && world.random.chance(0.15)
      if (command === 'setup') work.setupFailed ||= fails
      return { ok: !fails, exitCode: +fails, timedOut: false, output: '' }
    }
    return world.server.act(work, run, world.random.duration(100, 3 * MINUTE))
  },
} satisfies Partial<typeof Shell>

export const localForge = {
  localForge: {
    read: ({ branch }, lastHead) =>
      world.server.look(() => {
        const { head, branch: state } = workNamed(branch)
        const landed = state?.commits.slice(0, state.merged) ?? []
        const merged = [head, lastHead].find((commit) => landed.includes(commit))
        return merged ? { state: 'merged', head: merged, mergeCommit: merged } : { state: 'open', head }
      }),
    merge({ branch }, head) {
      const work = workNamed(branch)
      return world.server.act(work, () => {
        if (work.branch?.commits.slice(0, work.branch.merged).includes(head)) return { merged: true, commit: head }
        if (work.head !== head) return { merged: false, why: text('forge_head_moved', { seen: head, head: work.head }) }
        mergeBranch(world, work, 'server: merged')
        return { merged: true, commit: head }
      })
    },
  },
} satisfies typeof LocalForge

const noRemote: Partial<HostedForge> = { remotesOf: async () => [], parseLink: () => null }

export const gitHub = { createGitHubForge: () => noRemote as HostedForge } satisfies Partial<typeof GitHub>
