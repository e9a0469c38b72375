import { setTimeout as delay } from 'node:timers/promises'
import { Refusal } from '../../rules/refusal.ts'
import type { FileChange } from '../../rules/waves/queue.ts'
import { exists } from '../files.ts'
import { checkoutTimeoutMs, git, records, tryGit } from '../git.ts'
import { asIndexInfo, changesBetween, parseChanges, RAW, stagedChanges } from './changes.ts'
import { type Draft, openDraft } from './draft.ts'
import { runHook } from './hooks.ts'
import { findGitFolders, operationUnderWay, type Position, type Running, readPosition, runIn } from './position.ts'
import { readText, writeText } from './text-files.ts'

const LOCK_LOOK_MS = 50

/** All that the gatekeeper can do to a checkout. Whatever changes it is safe to do again. */
export interface Checkout extends Draft {
  position(): Promise<Position>
  operation(): Promise<string | null>
  holds(branch: string, commit: string): Promise<boolean>
  readFile(path: string): Promise<string>
  writeFile(path: string, words: string, how: 'append' | 'replace'): Promise<void>
  /** Empty for an object that does not exist. */
  readObject(name: string): Promise<string>
  /** Stores the words as git would if that path held them. Returns the hash. */
  storeAs(path: string, words: string): Promise<string>
  /** Waits while another process holds the checkout's index. */
  awaitIndex(): Promise<void>
  /** Refuses unless the branch is still at `from`. */
  advance(branch: string, from: string, to: string, why: string): Promise<void>
  /** Puts committed files in the checkout's own index, where they would otherwise show as staged in reverse. */
  updateIndex(files: FileChange[]): Promise<void>
  /** The same, later on: only where nobody has staged or committed those paths since. */
  catchUpIndex(files: FileChange[]): Promise<void>
  afterCommit(): Promise<void>
  changesBetween(from: string, to: string): Promise<FileChange[]>
  filesOf(commits: string[]): Promise<Map<string, FileChange[]>>
  /** The lines of `git status --short`. */
  status(): Promise<string[]>
}

/** The caller closes it. */
export async function openCheckout(root: string, running: Running & { lockWaitMs: number }): Promise<Checkout> {
  const folders = await findGitFolders(root)
  const lock = `${folders.index}.lock`

  async function awaitIndex(): Promise<void> {
    const giveUpAt = performance.now() + running.lockWaitMs
    while (await exists(lock)) {
      if (performance.now() > giveUpAt) throw new Refusal('conflict', 'wave_index_locked', { lock })
      await delay(LOCK_LOOK_MS, undefined, { signal: running.signal })
    }
  }

  async function updateIndex(files: FileChange[]): Promise<void> {
    await awaitIndex()
    await git(root, ['update-index', '-z', '--add', '--replace', '--index-info'], { input: asIndexInfo(files) })
  }

  return {
    ...(await openDraft(root, folders, running)),
    position: () => readPosition(root),
    operation: () => operationUnderWay(folders),
    holds: async (branch, commit) =>
      (await tryGit(root, ['merge-base', '--is-ancestor', commit, `refs/heads/${branch}`])).exitCode === 0,
    readFile: (path) => readText(root, path),
    writeFile: (path, words, how) => writeText(root, path, words, how),
    readObject: async (name) => (await tryGit(root, ['cat-file', 'blob', name])).stdout,
    storeAs: (path, words) => git(root, ['hash-object', '-w', '--stdin', `--path=${path}`], { input: words }),
    awaitIndex,
    advance: async (branch, from, to, why) =>
      void (await git(root, ['update-ref', '-m', `commit: ${why}`, `refs/heads/${branch}`, to, from])),
    updateIndex,
    async catchUpIndex(files) {
      const staged = new Map((await stagedChanges(root)).map((file) => [file.path, file]))
      const isBehind = ({ path, before, after }: FileChange): boolean =>
        staged.get(path)?.before === after && staged.get(path)?.after === before
      if (files.some(isBehind)) await updateIndex(files.filter(isBehind))
    },
    afterCommit: async () => void (await runHook(folders.hooks, ['post-commit'], runIn(root, running))),
    changesBetween: (from, to) => changesBetween(root, from, to),
    filesOf: async (commits) =>
      parseChanges(await git(root, ['diff-tree', '--stdin', ...RAW], { input: `${commits.join('\n')}\n` })),
    async status() {
      // As for anybody's `git status`, the index keeps the times that it learns, if it is free.
      const options = { env: { GIT_OPTIONAL_LOCKS: '1' }, timeoutMs: checkoutTimeoutMs }
      return records(await git(root, ['status', '--porcelain', '-z', '--no-renames'], options))
    },
  }
}
