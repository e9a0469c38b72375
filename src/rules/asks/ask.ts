import type { Actor } from '../actor.ts'
import type { Text } from '../text/text.ts'

/** Most urgent first. */
export const ASK_KINDS = [
  'permission',
  'blocked',
  'question',
  'plan',
  'confirm',
  'deploy',
  'merge',
  'review',
  'control',
] as const

type AskKind = (typeof ASK_KINDS)[number]

export const CHANNELS = ['card', 'chat', 'terminal', 'slack', 'fact'] as const

type Channel = (typeof CHANNELS)[number]

/** Why an ask exists, which decides what an answer does. */
export type AskCause =
  | { type: 'agent' }
  | { type: 'dialog'; dialog: string; index: number }
  | { type: 'pr' | 'feedback'; pr: string }
  /** `held` is the command line that waits for approval; null once it has run. */
  | { type: 'act'; held: string | null }
  | { type: 'publish' | 'attempts' }
  /** It belongs to a unit that is not a task, whose own rules know what `topic` means. */
  | { type: 'unit'; topic: string }
  | { type: 'dependency'; task: string }
  | { type: 'launch' | 'startup' | 'api_failure' | 'budget' | 'refusals' | 'review' | 'control' | 'sessions_lost' }

/** The rules that end an ask with no click. Reopenings are counted by these names. */
export const CLOSING_RULES = [
  'pr_merged',
  'pr_closed',
  'agent_resolved',
  'agent_moved_on',
  'task_ended',
  'goal_ended',
  'session_closed',
  'cause_gone',
  'dialog_ended',
  'typed_choice',
  'duplicate',
  'expired',
  'persons_words',
  'manager_withdrew',
] as const

export type ClosingRule = (typeof CLOSING_RULES)[number]

export interface AskEnding {
  at: number
  actor: Actor
  channel: Channel
  answer: string | null
  why: Text
  evidence: Text | null
  /** The rule that ended it and the one fact that it acted on; null after a click. */
  closedBy: { rule: ClosingRule; fact: string } | null
}

/** Another task's question, which takes the answer given to this one. */
export interface Joiner {
  taskId: string
  askId: string
  name: string
  question: Text
}

export interface Ask {
  id: string
  kind: AskKind
  ref: string
  version: number
  cause: AskCause
  source: 'agent' | 'manager' | 'server'
  title: Text
  text: Text | null
  choices: string[]
  default: string | null
  dueAt: number | null
  /** Null once the reminder has been dealt with. */
  remindAt: number | null
  createdAt: number
  /** When this version was put to the person. */
  askedAt: number
  status: 'open' | 'answered' | 'closed' | 'replaced'
  ending: AskEnding | null
  /** An ended ask that may still change: its answer awaits proof, or a resume would bring it back. */
  held: 'provisional' | 'until_resume' | null
  /** Why the last answer did not take effect. */
  problem: Text | null
  /** When a person last typed something in the terminal that was not one of the choices. */
  typedAt: number | null
  /** Facts whose closing a person undid. */
  spentFacts: string[]
  /** As it was asked, where the manager has reworded it. */
  original?: { title: Text; text: Text | null }
  rewordedAt?: number[]
  /** The same question on another task, which stands for this one in the inbox. */
  joinedTo?: Omit<Joiner, 'question'>
  joiners?: Joiner[]
  /** Its notice is held back until then, and for as long as it is joined to another. */
  announceAt?: number
}

/** The question in its asker's own words. */
export function askedWords(ask: Ask): Text {
  const { title, text } = ask.original ?? ask
  return text ?? title
}

export function isOpen(ask: Ask): boolean {
  return ask.status === 'open'
}

export function byUrgency(one: Ask, other: Ask): number {
  return ASK_KINDS.indexOf(one.kind) - ASK_KINDS.indexOf(other.kind) || one.createdAt - other.createdAt
}
