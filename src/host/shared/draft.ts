import { copyFile, mkdtemp, rm, stat, utimes } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Refusal } from '../../rules/refusal.ts'
import type { FileChange } from '../../rules/waves/queue.ts'
import { unlessMissing } from '../files.ts'
import { askGit, checkoutTimeoutMs, git } from '../git.ts'
import { asIndexInfo, changesBetween, LITERAL, nulSeparated } from './changes.ts'
import { runCommitHooks } from './hooks.ts'
import { type GitFolders, type Running, runIn } from './position.ts'

export interface Staged {
  tree: string
  /** All that differs from the commit that the draft starts from. */
  files: FileChange[]
}

/** A commit being built in a private index. Nothing that it does is seen by the others in the checkout. */
export interface Draft {
  startFrom(head: string): Promise<void>
  /** Takes these paths, literally, as they are on disk. */
  stage(paths: string[]): Promise<Staged>
  stageAs(files: FileChange[]): Promise<Staged>
  reread(): Promise<Staged>
  /** Throws a Refusal, with the output, unless the command passes. */
  check(command: string): Promise<void>
  runHooks(message: string): Promise<{ message: string; hasRun: boolean }>
  /** Signed if the repository signs. No branch moves, and the draft goes on from the new commit. */
  commit(tree: string, message: string): Promise<string>
  /** The one thing here that touches the checkout: it writes these paths as they were at that commit. */
  restoreFiles(source: string, paths: string[]): Promise<void>
  close(): Promise<void>
}

/** The copy keeps its time, by which git knows which of its entries it cannot trust. */
async function copyIndex(from: string, to: string): Promise<void> {
  const found = await unlessMissing(stat(from))
  if (!found) return rm(to, { force: true })
  await copyFile(from, to)
  await utimes(to, found.atime, new Date(Math.floor(found.mtimeMs)))
}

export async function openDraft(root: string, folders: GitFolders, running: Running): Promise<Draft> {
  const folder = await mkdtemp(join(tmpdir(), 'vigie-index-'))
  const env = { GIT_INDEX_FILE: join(folder, 'index') }
  const options = { env: { ...env, ...LITERAL }, config: ['core.splitIndex=false'], timeoutMs: checkoutTimeoutMs }
  const inIndex = (args: string[], input = ''): Promise<string> => git(root, args, { ...options, input })
  const run = runIn(root, running, env)
  let start = ''
  let isAtStart = false
  let signing: Promise<string | null> | undefined

  async function reread(): Promise<Staged> {
    const tree = await inIndex(['write-tree'])
    return { tree, files: await changesBetween(root, start, tree) }
  }

  async function update(args: string[], input: string): Promise<Staged> {
    isAtStart = false
    await inIndex(['update-index', '-z', '--add', '--replace', ...args], input)
    return reread()
  }

  return {
    async startFrom(head) {
      if (isAtStart && start === head) return
      // Made from nothing, it would lack the files' times, and a check that runs git would read every file again.
      await copyIndex(folders.index, env.GIT_INDEX_FILE)
      await inIndex(['read-tree', '--reset', head])
      start = head
      isAtStart = true
    },
    // Sorted, a deleted file leaves before the files of the folder that has taken its place arrive.
    // Unless told, git takes a skip-worktree file for deleted, whatever is on disk.
    stage: (paths) => update(['--remove', '--ignore-skip-worktree-entries', '--stdin'], nulSeparated(paths.toSorted())),
    stageAs: (files) => update(['--index-info'], asIndexInfo(files)),
    reread,
    async check(command) {
      const { ok, timedOut, output } = await run(command)
      if (!ok) throw new Refusal('conflict', `ticket_check_${timedOut ? 'timed_out' : 'failed'}`, { command, output })
    },
    runHooks: (message) => runCommitHooks(folders.hooks, message, join(folder, 'COMMIT_EDITMSG'), run),
    async commit(tree, message) {
      signing ??= askGit(root, ['config', '--bool', 'commit.gpgSign'])
      const sign = (await signing) === 'true' ? ['-S'] : []
      start = await git(root, ['commit-tree', ...sign, '-p', start, tree], { input: message })
      isAtStart = true
      return start
    },
    async restoreFiles(source, paths) {
      const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul']
      await inIndex(['restore', `--source=${source}`, '--worktree', ...fromInput], nulSeparated(paths))
    },
    close: () => rm(folder, { recursive: true, force: true }),
  }
}
