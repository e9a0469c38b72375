import type { Change, Unit } from '../change.ts'
import type { Autonomy } from '../facts.ts'
import type { HostedPrReading } from '../prs/hosted.ts'
import { Refusal } from '../refusal.ts'
import type { Text } from '../text/text.ts'

export const PROGRESS = ['open', 'awaiting_merge', 'completed'] as const
export const EXECUTION = ['active', 'paused', 'aborted'] as const

/** What a person agreed to. It never changes afterwards. */
export interface GoalTerms {
  title: string
  purpose: string
  outOfScope: string[]
  criteria: string[]
  constraints: string[]
  repo: string
  target: string
}

/** How its tasks run. Only a person or the settings choose these, never the manager. */
export interface GoalChoices {
  agent: string
  model: string | null
  autonomy: Autonomy
  autoRun: boolean
  mainMerge: 'approve' | 'auto'
}

/** Something that the manager has yet to handle. */
export interface GoalEvent {
  number: number
  at: number
  /** Vigie's own words, which hold nobody else's. */
  what: Text
  /** What an agent, a repository or the forge said. */
  data: Text | null
  /** What a person wrote. */
  said: string | null
  /** A turn failed on it, so it waits for the next patrol. */
  failed: boolean
}

/** The manager's or a person's claim that the goal is reached at this commit. */
export interface Completion {
  commit: string
  at: number
  /** How each criterion was checked, in their order. */
  checks: string[]
  forPerson: string[]
}

export interface GoalPr {
  state: 'open' | 'draft' | 'merged' | 'closed'
  head: string
  checkedAt: number
  mergeCommit: string | null
  /** Null on the local forge. */
  hosted: Omit<HostedPrReading, 'state' | 'head' | 'mergeCommit'> | null
  /** The head that is to be merged, until the forge has answered. */
  merging: string | null
  closing: boolean
  /** The state at which its remarks were last read, and those already passed on. */
  examined: string
  remarks: string[]
  rounds: number
}

export interface Goal extends Unit, GoalTerms, GoalChoices {
  owner: string
  createdAt: number
  /** Its branch is in this host's clone, at `root`. */
  host: string
  root: string
  branch: string
  baseCommit: string
  /** Where Vigie last left the branch. It only serves to put back a branch that was deleted. */
  head: string
  /** The last head that came from an integration. Any other has not passed `verify`. */
  integratedHead: string
  progress: (typeof PROGRESS)[number]
  execution: (typeof EXECUTION)[number]
  ending: { at: number; why: Text } | null

  eventCount: number
  events: GoalEvent[]
  /** When the manager's present turn began. */
  turnSince: number | null
  /** What was done for the pending events, so that a turn that runs again does not do it twice. */
  acts: string[]
  /** A person has added a task since the manager's last turn, which is no event. */
  hasNews: boolean
  workedAt: number | null
  patrol: { endedAt: number | null; due: boolean }
  /** The state in which patrols last found nothing running, and how many did. */
  idle: { state: string; patrols: number } | null
  /** The latest ones. The work log holds them all. */
  answers: { question: Text; answer: string; askedAt: number; at: number }[]

  /** A merged result that has passed `verify`, kept until the branch has moved to it. */
  verified: { task: string; commit: string; from: string; result: string } | null
  completion: Completion | null
  /** The completed commit has yet to reach the forge. */
  publishing: boolean
  pr: GoalPr | null
  forgeProblem: Text | null

  tokens: { tasks: number; manager: number }
  budgetRaises: number
  /** Null while under budget. */
  overBudget: number | null
}

export type GoalChange = Change<Goal>

/** Why a goal's waiting tasks do not start. */
export type Hold = 'paused' | 'budget' | 'ended'

export function holdOf(goal: Goal): Hold | null {
  if (goal.ending) return 'ended'
  if (goal.execution === 'paused') return 'paused'
  return goal.overBudget === null ? null : 'budget'
}

export function isUnderWay(goal: Goal): boolean {
  return !goal.ending && goal.execution === 'active'
}

export function requireUnfinished(goal: Goal): void {
  if (goal.ending) throw new Refusal('conflict', goal.execution === 'aborted' ? 'goal_aborted' : 'goal_completed')
}

export function requireUnderWay(goal: Goal): void {
  requireUnfinished(goal)
  if (goal.execution === 'paused') throw new Refusal('conflict', 'goal_paused')
}

export function unmergedPrOf({ pr }: Goal): GoalPr | null {
  return pr?.state === 'open' || pr?.state === 'draft' ? pr : null
}
