import { createReadStream } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { git } from './git.ts'
import { branchTips, forkPoint, isAncestor } from './refs.ts'

interface DiffFile {
  path: string
  oldPath: string | null
  status: 'added' | 'deleted' | 'modified' | 'renamed'
  added: number
  removed: number
  binary: boolean
  /** Its unified diff with git's header. Null when binary, too large, or beyond what one diff may hold. */
  patch: string | null
}

interface DiffRequest {
  root: string
  base: string
  baseCommit: string
  head: string
}

interface Diff {
  from: string
  files: DiffFile[]
  omittedFiles: number
}

interface Change {
  file: DiffFile
  /** Git writes a change of type, such as from a file to a link, as a deletion and an addition. */
  patchCount: number
}

const maxFiles = 500
const maxPatchBytes = 200 * 1024
const maxTotalBytes = 4 * 1024 * 1024
const patchStart = 'diff --git '
const statuses: Record<string, DiffFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' }

// diff-tree ignores most of a person's settings. These are the ones that it would heed.
const diffOptions = {
  config: [
    'core.abbrev=auto',
    'core.attributesFile=/dev/null',
    'core.bigFileThreshold=512m',
    'diff.indentHeuristic=true',
    'diff.renameLimit=1000',
    'diff.suppressBlankEmpty=false',
  ],
  env: { GIT_DIFF_OPTS: '' },
}

/** What `head` changes since it left the base. */
export async function readDiff({ root, base, baseCommit, head }: DiffRequest): Promise<Diff> {
  const [start, to] = await Promise.all([requireCommit(root, baseCommit), requireCommit(root, head)])
  const from = await startOfWork(root, base, start, to)
  // Git writes to files, so that a diff of any size can be read a piece at a time.
  const scratch = await mkdtemp(join(tmpdir(), 'vigie-diff-'))
  const write = async (name: string, format: string[]): Promise<string> => {
    const path = join(scratch, name)
    const args = ['diff-tree', '-r', '--find-renames', '--ignore-submodules=none', ...format, `--output=${path}`]
    await git(root, [...args, from, to, '--'], diffOptions)
    return path
  }
  try {
    const { changes, total } = await readChanges(await write('changes', ['--raw', '--numstat', '-z']))
    await addPatches(changes, await write('patches', ['--patch']))
    return { from, files: changes.map(({ file }) => file), omittedFiles: total - changes.length }
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

function requireCommit(root: string, revision: string): Promise<string> {
  return git(root, ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`])
}

async function startOfWork(root: string, base: string, baseCommit: string, head: string): Promise<string> {
  const tips = (await branchTips(root, base)).map(({ commit }) => commit)
  for (const tip of tips) if (await isAncestor(root, head, tip)) return baseCommit
  // `baseCommit` counts as a tip, for a base that was since rewritten or deleted.
  return (await forkPoint(root, head, baseCommit, ...tips)) ?? baseCommit
}

/** Git lists every file's status, then every file's counts in the same order. */
async function readChanges(path: string): Promise<{ changes: Change[]; total: number }> {
  const records = readPieces(path, '\0')
  const next = async (): Promise<string> => (await records.next()).value?.toString() ?? ''
  try {
    const changes: Change[] = []
    let total = 0
    let record = await next()
    for (; record.startsWith(':'); record = await next()) {
      const letter = record.charAt(record.lastIndexOf(' ') + 1)
      const oldPath = letter === 'R' ? await next() : null
      const named = { path: await next(), oldPath, status: statuses[letter] ?? 'modified' }
      if (++total > maxFiles) continue
      const file = { ...named, added: 0, removed: 0, binary: false, patch: null }
      changes.push({ file, patchCount: letter === 'T' ? 2 : 1 })
    }
    for (const { file } of changes) {
      const [added, removed] = record.split('\t')
      if (added === '-') file.binary = true
      else Object.assign(file, { added: Number(added), removed: Number(removed) })
      // A rename's counts are followed by its two paths.
      for (let left = file.oldPath === null ? 1 : 3; left > 0; left--) record = await next()
    }
    return { changes, total }
  } finally {
    await records.return()
  }
}

async function addPatches(changes: Change[], path: string): Promise<void> {
  // Every line of a file's content has a mark before it, so none can pass for a header.
  const patches = readPieces(path, `\n${patchStart}`, 1)
  let bytesLeft = maxTotalBytes
  try {
    for (const { file, patchCount } of changes) {
      const pieces: (Buffer | null)[] = []
      while (pieces.length < patchCount) pieces.push((await patches.next()).value ?? null)
      if (file.binary || !pieces.every((piece) => piece !== null)) continue
      const patch = Buffer.concat(pieces)
      if (patch.length > Math.min(maxPatchBytes, bytesLeft)) continue
      bytesLeft -= patch.length
      file.patch = patch.toString()
    }
  } finally {
    await patches.return()
  }
}

/**
 * A file, cut at each marker. With `cutAfter`, the cut falls that far into the marker, and the marker is kept.
 * A piece that is larger than any patch may be is never held whole, and comes as null.
 */
async function* readPieces(path: string, marker: string, cutAfter = 0): AsyncGenerator<Buffer | null, void> {
  let rest = Buffer.alloc(0)
  let isTooLarge = false
  for await (const chunk of createReadStream(path)) {
    rest = Buffer.concat([rest, chunk])
    for (let at = rest.indexOf(marker); at >= 0; at = rest.indexOf(marker)) {
      yield isTooLarge ? null : rest.subarray(0, at + cutAfter)
      rest = rest.subarray(at + (cutAfter || marker.length))
      isTooLarge = false
    }
    if (rest.length > maxPatchBytes + marker.length) {
      rest = rest.subarray(-marker.length)
      isTooLarge = true
    }
  }
  if (rest.length > 0) yield isTooLarge ? null : rest
}
