import { stat } from 'node:fs/promises'
import type { AgentFact, Dialog, Step } from '../../rules/facts.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { TranscriptFormat } from './format.ts'
import { type Position, readLines, START } from './lines.ts'
import type { Header } from './progress.ts'
import { type Cursor, readTranscript } from './read.ts'

/** Enough to get past one line of the greatest length. */
const RECOGNISE_WITHIN_BYTES = 40 * 1024 * 1024

interface Totals {
  turn: 'open' | 'ended'
  /** What a person wrote to the agent, with ISO times. */
  typed: { at: string; text: string }[]
  /** Those that are still pending. */
  dialogs: { at: number; dialog: Dialog }[]
  steps: Step[]
  tokens: number
  lastWroteAt: number | null
  /** Only if nothing has happened since. */
  apiFailure: { at: number; message: string; resetsAt: number | null } | null
  skippedLines: number
}

export interface TranscriptSummary extends Header, Totals {
  agent: string
  /** At the end of the file, to read on from. */
  cursor: Cursor
}

/** Reads a whole transcript, in whichever of these agents' formats it is. */
export async function summariseTranscript(
  path: string,
  formats: Record<string, TranscriptFormat>,
): Promise<TranscriptSummary> {
  try {
    const [agent, format] = await recognise(path, formats)
    const totals = noTotals()
    let cursor: Cursor | null = null
    for (;;) {
      const read = await readTranscript(path, format, cursor, 'main')
      cursor = read.cursor
      for (const fact of read.facts) count(totals, fact)
      if (!read.more) return { agent, ...cursor.progress.header, ...totals, cursor }
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR')
      throw new Refusal('missing', 'transcript_not_found', { path })
    throw new Refusal('invalid', 'transcript_not_readable', { path, cause: String(error.code) })
  }
}

async function recognise(path: string, formats: Record<string, TranscriptFormat>): Promise<[string, TranscriptFormat]> {
  const stats = await stat(path)
  if (!stats.isFile()) throw new Refusal('invalid', 'transcript_not_a_file', { path })
  const candidates = Object.entries(formats)
  let found: [string, TranscriptFormat] | undefined
  let position: Position | null = START
  while (!found && position && position.seen < Math.min(stats.size, RECOGNISE_WITHIN_BYTES)) {
    position = readLines(path, stats.size, position, {
      line: (line) => {
        found ??= candidates.find(([, format]) => format.recognises(line))
      },
      skipped: () => {},
    })
  }
  if (!found)
    throw new Refusal('invalid', 'transcript_not_recognised', { path, agents: Object.keys(formats).join(' or ') })
  return found
}

function noTotals(): Totals {
  return {
    turn: 'ended',
    typed: [],
    dialogs: [],
    steps: [],
    tokens: 0,
    lastWroteAt: null,
    apiFailure: null,
    skippedLines: 0,
  }
}

function count(totals: Totals, fact: AgentFact): void {
  switch (fact.type) {
    case 'turn':
      totals.turn = fact.open ? 'open' : 'ended'
      if (fact.open) totals.apiFailure = null
      break
    case 'wrote':
      totals.lastWroteAt = Math.max(fact.at, totals.lastWroteAt ?? 0)
      totals.apiFailure = null
      break
    case 'typed':
      totals.typed.push({ at: new Date(fact.at).toISOString(), text: fact.text })
      break
    case 'dialog_opened':
      totals.dialogs.push({ at: fact.at, dialog: fact.dialog })
      break
    case 'dialog_closed':
      totals.dialogs = totals.dialogs.filter(({ dialog }) => dialog.ref !== fact.ref)
      break
    case 'steps':
      totals.steps = fact.steps
      break
    case 'tokens':
      totals.tokens += fact.count
      break
    case 'api_failure':
      totals.apiFailure = { at: fact.at, message: fact.message, resetsAt: fact.resetsAt }
      break
    case 'line_skipped':
      totals.skippedLines += 1
      break
  }
}
