import type * as z from 'zod'
import type { Actor } from '../../rules/actor.ts'
import type { Person } from '../../store/people.ts'
import type { App } from '../app.ts'
import { handledOnHost } from '../nodes/calls.ts'

/** One run of the manager. What it may do follows from this, never from what the model says. */
export type Turn = {
  id: string
  /** Names what it was started for, and stays the same when a crash has it run again. */
  occasion?: string
} & (
  | { lane: 'chat'; person: Person; conversation: string; messageIds: string[] }
  /** `plan` marks the plan that it was given to judge. */
  | { lane: 'task'; taskId: string; plan?: string | undefined }
  | { lane: 'goal'; goalId: string }
  | { lane: 'patrol' }
)

export type Lane = Turn['lane']

export const BACKGROUND = ['task', 'patrol', 'goal'] as const
export const EVERY_LANE = [...BACKGROUND, 'chat'] as const

export interface ManagerCall<L extends Lane = Lane> {
  app: App
  actor: Actor
  turn: Turn & { lane: L }
}

export interface ManagerTool<Input extends z.ZodObject = z.ZodObject, L extends Lane = Lane> {
  name: string
  summary: string
  input: Input
  /** The turns in which it is offered. */
  lanes: readonly L[]
  /** It changes nothing, so a turn that called only such tools did nothing. */
  readOnly?: true
  /** The node that has to handle it, if not any. */
  hostOf?(app: App, input: z.output<Input>): Promise<string>
  /** Returns what the model reads. A `Refusal` reaches it as an error, with the remedy. */
  handle(call: ManagerCall<L>, input: z.output<Input>): Promise<string>
}

/** A turn is only offered the tools of its lane, which is what lets tools of different lanes share a list. */
export function managerTool<Input extends z.ZodObject, const L extends Lane>(
  declared: ManagerTool<Input, L>,
): ManagerTool {
  const { name, hostOf } = declared
  const handle = hostOf ? handledOnHost(name, declared.handle, hostOf) : declared.handle
  return { ...declared, handle } as ManagerTool<Input, L> & ManagerTool
}
