import type { FindActs } from './guard/acts.ts'
import type { NoticeKind } from './notices/notice.ts'
import type { WavePolicy } from './waves/queue.ts'

/** The settings that the rules depend on. */
export interface Policy {
  idleAfterMs: number
  closedAfterMs: number
  startWithinMs: number
  backgroundWorkForMs: number
  standBackForMs: number
  planAskAfterMs: number
  controlAskAfterMs: number
  backToDoneAfterMs: number
  cleanUpAfterMs: number
  reopenForMs: number
  remindBeforeMs: number
  proofWithinMs: number
  transcriptWithinMs: number
  adoptedTurnSilentAfterMs: number
  managerCapForMs: number
  consentWithinMs: number
  joinWithinMs: number
  patrolEveryMs: number
  chatCards: number
  /** How many messages may wait for a turn in one conversation. */
  chatMessages: number
  /** In characters. The manager judges only a plan that it is given whole. */
  longestPlan: number
  /** How often the manager may act on one task before it is capped there. */
  managerActs: number
  nudgesInARow: number
  rewordings: number
  maxRunning: number
  refusalsInARow: number
  tokenBudget: number | null
  resumeAtReset: boolean
  /** How often a PR's troubles go to the agent before a person is asked. */
  feedbackRounds: number
  /** Failed attempts at one of a goal's tasks before a person is asked. */
  goalAttempts: number
  goalTokenBudget: number | null
  goalPatrolEveryMs: number
  recoverWithinMs: number
  findActs: FindActs
  waves: WavePolicy
  mutedNotices: NoticeKind[]
  /** A paused manager still has control of its tasks, and takes no turn. */
  manager: 'off' | 'paused' | 'on'
}
