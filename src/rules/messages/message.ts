import type { Actor } from '../actor.ts'
import { type Text, text } from '../text/text.ts'

export interface Message {
  id: string
  sender: Actor
  purpose: 'prompt' | 'answer' | 'words' | 'verdict' | 'nudge' | 'notice' | 'amendment' | 'feedback'
  body: Text
  /** The ask that it answers. */
  askId: string | null
  /** False when it is left for the agent to read at its next turn, and starts none. */
  wakes: boolean
  createdAt: number
  /** `sent` is the best that an agent with no transcript allows: nothing proves the arrival. */
  status: 'waiting' | 'delivered' | 'sent' | 'withdrawn' | 'failed'
  statusAt: number
  why: Text | null
  /** A PR's feedback that a person at the terminal has overtaken. It goes when they have left. */
  standsBack?: true
  /** Set before anything leaves, so that after a crash Vigie knows that the agent may have it. */
  send: { startedAt: number; stage: 'begun' | 'complete' | 'queued' } | null
}

/** Whether it can still change: a failed one may be retried, or turn up late in the transcript. */
export function isUnsettled({ status }: Message): boolean {
  return status === 'waiting' || status === 'failed'
}

/** Vigie still has it, so it can be withdrawn. */
export function isUnsent({ status, send }: Message): boolean {
  return status === 'waiting' && !send
}

/** Words that are not a person's name their sender, on every channel. */
export function signed(sender: Actor, body: Text): Text {
  return sender.kind === 'person'
    ? body
    : text(sender.kind === 'manager' ? 'tell_from_manager' : 'tell_from_vigie', { body })
}
