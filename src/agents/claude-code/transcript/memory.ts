import type { Step } from '../../../rules/facts.ts'

export interface Queued {
  at: number
  /** Cut short. Empty unless a person wrote it. */
  text: string
}

/** A call that runs a shell line or, with no `command`, creates a PR. */
export interface OpenCall {
  ref: string
  command: string | null
  hasStarted: boolean
}

export interface Memory {
  /** Those that have no result yet. */
  calls: OpenCall[]
  /** Tokens already counted for the latest model messages, each of which spans several lines. */
  usage: { id: string; count: number }[]
  /** The task tools send changes, never the whole list. */
  tasks: (Step & { id: string })[]
  queue: Queued[]
  /** What has left the queue and is about to get its own line. */
  taken: Queued[]
  takenAt: number
  /** What was counted as typed when it left the queue, in case a line follows after all. */
  counted: Queued[]
  titleRank: number
}

export function newMemory(): Memory {
  return { calls: [], usage: [], tasks: [], queue: [], taken: [], takenAt: 0, counted: [], titleRank: 0 }
}
