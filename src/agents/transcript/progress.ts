import type { Dialog } from '../../rules/facts.ts'
import { noRepeats, type Repeats } from './repeats.ts'

/** What a transcript says about itself. */
export interface Header {
  conversation: string | null
  cwd: string | null
  version: string | null
  title: string | null
  subagent: boolean
  startedAt: number | null
}

export interface PendingDialog {
  ref: string
  kind: Dialog['kind']
  blocking: boolean
  /** What the agent files each question's answer under, in order. */
  answerKeys: string[]
}

/** What the lines read so far amount to, whatever the agent. Every list is bounded. */
export interface Progress {
  header: Header
  /** The time of the last line that had one. */
  at: number
  turn: { at: number; open: boolean } | null
  dialogs: PendingDialog[]
  hasSteps: boolean
  /** Sub-agents whose transcripts have not been found yet. */
  awaited: { id: string; at: number }[]
  repeats: Repeats
  /** Set while a rewritten file is read again: what was pending in the old one. */
  rereading: { refs: string[] } | null
}

export function newProgress(): Progress {
  return {
    header: { conversation: null, cwd: null, version: null, title: null, subagent: false, startedAt: null },
    at: 0,
    turn: null,
    dialogs: [],
    hasSteps: false,
    awaited: [],
    repeats: noRepeats(),
    rereading: null,
  }
}
