import { type Stats, statSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { copyOf } from '../../rules/copy.ts'
import type { AgentFact } from '../../rules/facts.ts'
import { Batch } from './batch.ts'
import type { TranscriptFormat } from './format.ts'
import { type Position, readLines, START } from './lines.ts'
import { newProgress, type Progress } from './progress.ts'
import { expectRepeats } from './repeats.ts'

const AWAIT_SUBAGENT_MS = 5 * 60_000
const MAX_AWAITED_SUBAGENTS = 16
const SUBAGENT_FACTS = new Set<AgentFact['type']>([
  'wrote',
  'tokens',
  'dialog_closed',
  'line_skipped',
  'command_ran',
  'pr_created',
])

/** Where a reading stands. Plain JSON: store it in the same transaction as the facts that came with it. */
export interface Cursor extends Position {
  /** The file's inode, size and time of change, once it has been read to its end. */
  stamp: string | null
  progress: Progress
  memory: unknown
}

interface Reading {
  facts: AgentFact[]
  cursor: Cursor
  /** There is more to read already: call again. */
  more: boolean
}

/**
 * Reads the next batch of a transcript. With nothing new it costs one `stat`, and returns the cursor it was given.
 * `acts` adds the commands that ran and the PRs that were created.
 */
export async function readTranscript(
  path: string,
  format: TranscriptFormat,
  cursor: Cursor | null,
  role: 'main' | 'subagent',
  { acts = false } = {},
): Promise<Reading> {
  const stats = statSync(path)
  if (cursor?.stamp === stampOf(stats)) {
    const found = awaitsSubagent(cursor, stats) ? await findSubagents(path, format, cursor) : { facts: [], cursor }
    return { ...found, more: false }
  }
  const read = readOn(path, format, cursor ? copyOf(cursor) : newCursor(format), stats, acts)
  // A large file must not hold up the server.
  if (read.more) await setImmediate()
  if (role === 'subagent') {
    read.cursor.progress.awaited = []
    return { ...read, facts: read.facts.filter((fact) => SUBAGENT_FACTS.has(fact.type)) }
  }
  const found = await findSubagents(path, format, read.cursor)
  const { progress } = found.cursor
  progress.awaited = progress.awaited
    .filter(({ at }) => progress.at - at < AWAIT_SUBAGENT_MS)
    .slice(-MAX_AWAITED_SUBAGENTS)
  return { facts: [...read.facts, ...found.facts], cursor: found.cursor, more: read.more }
}

/** Whether a read from this cursor could find nothing. */
export function isReadWhole(path: string, cursor: Cursor): boolean {
  const stats = statSync(path)
  return cursor.stamp === stampOf(stats) && !awaitsSubagent(cursor, stats)
}

function awaitsSubagent({ progress }: Cursor, { mtimeMs }: Stats): boolean {
  return progress.awaited.length > 0 && Date.now() - mtimeMs < AWAIT_SUBAGENT_MS
}

function newCursor(format: TranscriptFormat): Cursor {
  return { ...START, stamp: null, progress: newProgress(), memory: format.newMemory() }
}

function stampOf(stats: Stats): string {
  return `${stats.ino}:${stats.size}:${stats.ctimeMs}`
}

function readOn(path: string, format: TranscriptFormat, cursor: Cursor, stats: Stats, acts: boolean): Reading {
  const { progress, memory } = cursor
  const batch = new Batch(progress, acts)
  // The old file's steps go with it.
  if (progress.rereading && cursor.seen === 0 && progress.hasSteps) batch.steps([])
  const position = readLines(path, stats.size, cursor, {
    passOver: format.bookkeeping,
    line: (line) => format.read(line, batch, memory),
    skipped: (bytes) => batch.addOnce({ type: 'line_skipped', bytes }),
  })
  if (!position) {
    // From the start, only a file that is shrinking at this very moment fails. Its change brings another read.
    if (cursor.seen === 0) return { facts: batch.finish(), cursor, more: false }
    return readOn(path, format, rewound(format, progress), statSync(path), acts)
  }
  const more = position.seen < stats.size
  if (!more) batch.endRereading()
  return { facts: batch.finish(), cursor: { ...position, stamp: more ? null : stampOf(stats), progress, memory }, more }
}

function rewound(format: TranscriptFormat, old: Progress): Cursor {
  const refs = [...new Set([...(old.rereading?.refs ?? []), ...old.dialogs.map(({ ref }) => ref)])]
  const progress = {
    ...newProgress(),
    hasSteps: old.hasSteps,
    repeats: expectRepeats(old.repeats),
    rereading: { refs },
  }
  return { ...newCursor(format), progress }
}

/** A sub-agent's file may appear after the line that names it, while its parent writes nothing more. */
async function findSubagents(path: string, format: TranscriptFormat, cursor: Cursor): Promise<Omit<Reading, 'more'>> {
  const facts: AgentFact[] = []
  const awaited: Progress['awaited'] = []
  for (const subagent of cursor.progress.awaited) {
    const found = await format.findSubagent(path, subagent.id)
    if (found) facts.push({ type: 'side_file', file: { path: found, role: 'subagent' } })
    else awaited.push(subagent)
  }
  return { facts, cursor: facts.length === 0 ? cursor : { ...cursor, progress: { ...cursor.progress, awaited } } }
}
