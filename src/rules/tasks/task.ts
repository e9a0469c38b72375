import type { Amendment } from '../amendments/amendments.ts'
import type { Checkpoint } from '../amendments/checkpoints.ts'
import type { Certificate } from '../certificates/certifier.ts'
import type { Change, Unit } from '../change.ts'
import type { Autonomy, Dialog, SideFile, Step } from '../facts.ts'
import type { Following } from '../following/following.ts'
import type { Membership } from '../goals/membership.ts'
import type { Guard } from '../guard/acts.ts'
import type { Message } from '../messages/message.ts'
import { isUnmerged, type Pr } from '../prs/pr.ts'
import type { Text } from '../text/text.ts'
import type { TaskTicket } from '../waves/task-tickets.ts'

export const LABELS = ['abandoned', 'done', 'needs_you', 'queued', 'session_closed', 'working', 'idle'] as const

export type Label = (typeof LABELS)[number]

/** What the task's agent can do, as its adapter declared. */
export interface AgentTraits {
  /** Without one, turns are unknown and no message is ever proven. */
  transcript: boolean
  plan: boolean
  autonomy: boolean
  model: boolean
  /** Whether its own questions and permission prompts are seen, and can be answered from outside. */
  dialogs: boolean
  /** Whether a tool call can be held before it runs, for an amendment or by the guard. */
  gate: boolean
  subagents: boolean
  /** Whether a resume continues the conversation, rather than starting the command again. */
  resume: boolean
}

/** A checkout where nobody commits but the gatekeeper. Its reserved files include its shared ones. */
export interface SharedCheckout {
  root: string
  sharedFiles: string[]
  reservedFiles: string[]
}

export interface Workplace {
  /**
   * `own`: a worktree that Vigie makes and may remove. `found`: a folder that a person was working in. `shared`: the
   * repository's own checkout, where the task has no branch.
   */
  kind: 'own' | 'found' | 'shared'
  path: string
  /** The repository's checkout; null for a folder outside git. */
  root: string | null
  branch: string | null
  base: string | null
  baseCommit: string | null
  state: 'planned' | 'ready' | 'removed'
  /** Why clean-up left it. */
  keptBecause: Text | null
  /** The worktrees that it left to start afresh, or took over from a task merged into it, which are cleaned up with its own. */
  earlier?: { path: string; branch: string }[]
  /** For a task in a shared checkout: all those of the workspace, as read at its launch. */
  sharing?: SharedCheckout[]
}

export interface Session {
  phase: 'queued' | 'preparing' | 'starting' | 'running' | 'closed'
  since: number
  /** Counts the processes started for the task, so that news of an earlier one is ignored. */
  run: number
  pid: number | null
  absentSince: number | null
  /** When to look again for an absent session. */
  lookAt: number | null
  stopping: boolean
  /** The start has been reported as stuck, by a dialog or by the clock. */
  stalled: boolean
  /** The process before this one ended by itself, with no error. */
  followsOwnExit: boolean
  closing: { why: Text; lost: boolean; midTurn: boolean } | null
}

export type DialogReply =
  /** `managersWords` say who approves a plan, where it is not a person. */
  { granted: true; answers: string[]; managersWords?: string } | { granted: false; words: string | null }

export interface PendingDialog {
  dialog: Dialog
  openedAt: number
  /** When it becomes an ask; null once it has. */
  askAt: number | null
  /** One slot per question. */
  answers: (string | null)[]
  reply: DialogReply | null
  repliedAt: number | null
  /** It has left the screen, and the transcript has yet to say how. */
  gone: boolean
  /** An answer from outside had no effect. */
  terminalOnly: boolean
  /** A plan that is the manager's to judge until `askAt`. */
  withManager?: boolean
  /** Why the manager left the plan to a person. */
  doubt?: string
}

export interface DeliveredFile {
  name: string
  /** Where the agent wrote it. */
  source: string
  sha256: string
  bytes: number
  at: number
}

export interface Subtask {
  id: string
  title: string
  state: 'open' | 'finished' | 'abandoned'
}

export interface Ending {
  kind: 'done' | 'abandoned'
  at: number
  why: Text
}

export interface Task extends Unit {
  title: string
  prompt: string
  repo: string | null
  agent: string
  traits: AgentTraits
  model: string | null
  plan: boolean
  autonomy: Autonomy
  owner: string
  host: string
  hostSilentSince: number | null
  createdAt: number
  dueAt: number | null
  /** The URL of the issue that it resolves. */
  issue: string | null
  parent: string | null
  goal: Membership | null
  subtasks: Subtask[]
  dependsOn: string[]
  waitingFor: { id: string; title: string }[]
  /** Adopted and not relaunched: Vigie reads it and does nothing else. */
  readOnly: boolean
  /** Tasks that turned out to be this same conversation. */
  absorbed: string[]
  /** Those of them whose session still runs, beside this task's own. */
  strays?: { id: string; title: string; stopping: boolean }[]
  workplace: Workplace
  attempt: number
  checkpoints: Checkpoint[]
  amendments: Amendment[]
  /** The amendments that the present batch of tool calls is being held for. */
  holding: Pick<Message, 'id' | 'body'>[]
  guard: Guard
  session: Session

  conversation: { id: string; transcript: string } | null
  sideFiles: SideFile[]
  transcriptProblem: Text | null
  /** When a transcript that has not appeared yet is reported missing. */
  transcriptDueAt: number | null
  turn: { open: boolean; changedAt: number; pushedAt: number }
  wroteAt: number | null
  typedAt: number | null
  background: string[]
  /** The agent's mode, once an approval in the terminal may have changed it. */
  mode: { current: Autonomy | 'plan' | null; approvedInTerminal: boolean }
  dialogs: PendingDialog[]
  closedDialogs: string[]
  tokens: number
  budgetRaises: number
  /** The budget whose overrun has had its ask, in this session. */
  budgetAskedFor: number | null
  /** How many messages it had had when a person last closed that ask. */
  budgetDeclinedAfter?: number
  apiFailure: { at: number; resumeAt: number | null } | null
  /** The one resume at a limit's reset has been spent, and no work has been done since. */
  resumedAtReset: boolean

  control: 'human' | 'manager'
  following: Following
  /** The idle spell that has already had its `control` ask. */
  controlAskedFor: number | null
  /** When an ask last ended or a person last spoke. The agent cannot have been left waiting since before that. */
  attendedAt: number
  messageCount: number
  messages: Message[]
  /** Recent reports, so that a replayed one is not applied twice. */
  reportIds: string[]
  steps: Step[]
  planText: string | null
  milestone: { text: string; link: string | null; at: number } | null
  files: DeliveredFile[]
  tickets: TaskTicket[]

  finish: { summary: string; at: number } | null
  /** Counts certifications; `certifying` is true while the evidence for the last is being gathered. */
  round: number
  certifying: boolean
  certificate: Certificate | null
  refusals: number
  /** The branch's head as last read. */
  head: string | null
  prs: Pr[]
  prCount: number
  /** PRs that the agent named or created, until the forge has confirmed them. */
  claimedPrs: { url: string; named: boolean; missing: boolean }[]
  unlinkedPrs: string[]
  /** The certified commit has yet to reach the forge. */
  publishing: boolean
  /** Why the forge could not be read the last time. */
  forgeProblem: Text | null
  accepted: { at: number; why: Text } | null
  ending: Ending | null
  /** A done task that a person has spoken to. It goes back to `ending` if nothing comes of it. */
  revisit: { ending: Ending; spokeAt: number; withdrawn: boolean } | null
  endAnnounced: boolean
  cleanedUp: boolean

  status: { label: Label; why: Text; since: number }
}

export type TaskChange = Change<Task>

/** Whether the agent is held at this dialog, so that only an answer to the dialog itself reaches it. */
export function isBlocking({ dialog, gone }: PendingDialog): boolean {
  return !gone && (dialog.kind !== 'question' || dialog.blocking)
}

export function isDialogOnScreen(task: Task): boolean {
  return task.dialogs.some(isBlocking)
}

export function isAbandoned({ ending }: Task): boolean {
  return ending?.kind === 'abandoned'
}

export function hasProcess({ session }: Task): boolean {
  return session.phase === 'starting' || session.phase === 'running'
}

export function hasStrays({ strays = [] }: Task): boolean {
  return strays.length > 0
}

/** Its result is certified or accepted, or it has ended: too late to add to its work. */
export function isSettled({ ending, revisit, accepted, certificate }: Task): boolean {
  return Boolean(ending || revisit || accepted || certificate?.verified)
}

/** The last sign of life from the agent. */
export function activeAt(task: Task): number {
  return Math.max(task.wroteAt ?? task.session.since, task.turn.changedAt)
}

/** Whether its branch is watched, for a later commit or a merge made elsewhere. */
export function isBranchFollowed(task: Task): boolean {
  if (task.ending || task.readOnly) return false
  return task.certificate?.verified === true || task.revisit !== null || task.prs.some(isUnmerged)
}

export function isSessionFollowed(task: Task): boolean {
  return task.readOnly ? task.ending === null : hasProcess(task)
}

export function isFollowed(task: Task): boolean {
  return isSessionFollowed(task) || isBranchFollowed(task) || hasStrays(task)
}
