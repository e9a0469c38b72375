import { beginSend, completeSend } from '../messages/delivery.ts'
import { isUnsent, type Message } from '../messages/message.ts'
import type { Task, TaskChange } from '../tasks/task.ts'

export function unsentAmendments({ messages }: Task): Message[] {
  return messages.filter((message) => message.purpose === 'amendment' && isUnsent(message))
}

/** Once one call is held, so is the rest of its batch: the model chose them all before it read the amendment. */
export function isCallHeld(task: Task): boolean {
  return task.holding.length > 0 || unsentAmendments(task).length > 0
}

/**
 * The main agent is about to call a tool. Returns the amendments to give it instead, each only once. If the denial
 * cannot carry them, they stay unsent, and are free to go as messages while the batch is held.
 */
export function holdCall(change: TaskChange, canCarry: boolean): Message[] {
  const task = change.unit
  const unsent = unsentAmendments(task)
  for (const { id, body } of unsent) {
    if (canCarry && beginSend(change, id)) completeSend(change, id)
    if (!task.holding.some((held) => held.id === id)) task.holding.push({ id, body })
  }
  return canCarry ? unsent : []
}

/** The batch is over, so the model reads the refusals next. */
export function releaseCalls({ unit }: TaskChange): void {
  unit.holding = []
}

export function releaseCallsFor({ unit }: TaskChange, messageId: string): void {
  unit.holding = unit.holding.filter(({ id }) => id !== messageId)
}
