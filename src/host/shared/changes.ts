import type { FileChange } from '../../rules/waves/queue.ts'
import { git, tryGit } from '../git.ts'
import type { RunResult } from '../run.ts'

const PATCH_CHARACTERS = 512 * 1024
const PATCH_LINES = 20_000

/** Whatever the repository's settings, one record for each path that differs. */
export const RAW = ['-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none']

export const LITERAL = { GIT_LITERAL_PATHSPECS: '1' }

export function nulSeparated(items: string[]): string {
  return items.map((item) => `${item}\0`).join('')
}

function side(mode = '', hash = ''): string | null {
  return /^0+$/.test(mode) ? null : `${mode} ${hash}`
}

/** Records that follow a commit's hash are that commit's; others are filed under ''. */
export function parseChanges(output: string): Map<string, FileChange[]> {
  const fields = output.split('\0')
  let files: FileChange[] = []
  const byCommit = new Map([['', files]])
  for (let at = 0; at < fields.length - 1; at++) {
    const field = fields[at] ?? ''
    if (field.startsWith(':')) {
      const [oldMode, newMode, oldHash, newHash] = field.slice(1).split(' ')
      files.push({ path: fields[++at] ?? '', before: side(oldMode, oldHash), after: side(newMode, newHash) })
    } else {
      files = []
      byCommit.set(field, files)
    }
  }
  return byCommit
}

export async function changesBetween(root: string, from: string, to: string): Promise<FileChange[]> {
  return parseChanges(await git(root, ['diff-tree', ...RAW, from, to])).get('') ?? []
}

/** What the checkout's own index holds beyond HEAD. */
export async function stagedChanges(root: string): Promise<FileChange[]> {
  return parseChanges(await git(root, ['diff-index', '--cached', ...RAW, 'HEAD'])).get('') ?? []
}

/** Null when it is too large to read, or git has dropped the tree. Its size is asked first, to keep it out of memory. */
export async function ticketPatch(root: string, head: string, tree: string): Promise<string | null> {
  const diff = (format: string): Promise<RunResult> => tryGit(root, ['diff-tree', '-r', '-M', format, head, tree])
  const counts = (await diff('--shortstat')).stdout.match(/\d+/g)?.map(Number)
  if (!counts || counts.some((count) => count > PATCH_LINES)) return null
  const { stdout } = await diff('--patch')
  return stdout.length > PATCH_CHARACTERS ? null : stdout
}

/** For `update-index --index-info`. Removals come first, since a folder may take a file's place. */
export function asIndexInfo(files: FileChange[]): string {
  const removed = files.flatMap(({ path, before, after }) =>
    after === null ? [`0 ${before?.split(' ')[1]}\t${path}`] : [],
  )
  return nulSeparated([...removed, ...files.flatMap(({ path, after }) => (after ? [`${after}\t${path}`] : []))])
}
