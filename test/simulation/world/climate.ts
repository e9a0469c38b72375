import type { Random } from './random.ts'
import { HOUR, MINUTE } from './timeline.ts'

export type Fault =
  | 'crash at any moment'
  | 'crash as an agent calls'
  | 'crash before an act'
  | 'crash between an act and its record'
  | 'crash before a commit'
  | 'crash between a commit and its reply'
  | 'machine rebooted'
  | 'hook late'
  | 'hook twice'
  | 'hook never'
  | 'file change late'
  | 'file change twice'
  | 'file change never'
  | 'report late'
  | 'report twice'
  | 'click twice'
  | 'message swallowed'
  | 'dialog ignores its answer'
  | 'setup fails'
  | 'agent dies'
  | 'manager fails'

/** The chance of each fault, at each of its occasions, in an average run. */
const USUAL: Record<Fault, number> = {
  'crash at any moment': 0.03,
  'crash as an agent calls': 0.015,
  'crash before an act': 0.015,
  'crash between an act and its record': 0.03,
  'crash before a commit': 0.002,
  'crash between a commit and its reply': 0.003,
  'machine rebooted': 0.1,
  'hook late': 0.08,
  'hook twice': 0.05,
  'hook never': 0.08,
  'file change late': 0.08,
  'file change twice': 0.05,
  'file change never': 0.1,
  'report late': 0.08,
  'report twice': 0.1,
  'click twice': 0.1,
  'message swallowed': 0.04,
  'dialog ignores its answer': 0.08,
  'setup fails': 0.05,
  'agent dies': 0.015,
  'manager fails': 0.08,
}

export const FAULTS = Object.keys(USUAL) as Fault[]

/** What stays the same through one run. Runs differ widely, since one fault that is always there hides another. */
export interface Climate {
  faults: Record<Fault, number>
  sweepEveryMs: number
  cleanUpAfterMs: number
  maxRunning: number
  hasManager: boolean
  /** The chance that a person acts on a task at the very moment when the server does. */
  meddling: number
}

export function drawClimate(random: Random): Climate {
  const faults = { ...USUAL }
  for (const fault of FAULTS) faults[fault] *= random.pick([0, 1, 1, 3])
  return {
    faults,
    sweepEveryMs: random.pick([1, 5, 5, 10, 10, 10, 20, 20, 20, 20]) * MINUTE,
    cleanUpAfterMs: random.pick([1, 1, 2, 24]) * HOUR,
    maxRunning: random.pick([1, 2, 8]),
    hasManager: random.chance(0.7),
    meddling: random.pick([0, 0.03, 0.07]),
  }
}
