import { beginSend, completeSend } from '../messages/delivery.ts'
import type { Message } from '../messages/message.ts'
import type { Task, TaskChange } from '../tasks/task.ts'

export function unsentAmendments({ messages }: Task): Message[] {
  return messages.filter(({ purpose, status, send }) => purpose === 'amendment' && status === 'waiting' && !send)
}

/**
 * The main agent is about to call a tool. Returns the amendments to give it instead: new ones, and those that an
 * earlier call of the same batch was held for, since the model has not read that refusal yet.
 */
export function holdCall(change: TaskChange): Task['holding'] {
  const task = change.unit
  for (const { id, body } of unsentAmendments(task)) {
    if (beginSend(change, id)) completeSend(change, id)
    task.holding.push({ id, body })
  }
  return task.holding
}

/** The batch is over, so the model reads the refusals next. */
export function releaseCalls({ unit }: TaskChange): void {
  unit.holding = []
}
