import { isOpen } from '../asks/ask.ts'
import { fingerprint } from '../asks/fingerprint.ts'
import { raiseAsk } from '../asks/lifecycle.ts'
import type { Message } from '../messages/message.ts'
import { queueMessage } from '../messages/queue.ts'
import type { Policy } from '../policy.ts'
import { isUnmerged } from '../prs/pr.ts'
import { Refusal } from '../refusal.ts'
import { activeAt, type Task, type TaskChange } from '../tasks/task.ts'
import { headline, text } from '../text/text.ts'
import { managersWords } from './words.ts'

/** Changes with any result: a report, a step, a plan, a dialog, or a person's attention. A mere reply is none. */
function progressOf(task: Task): string {
  const { milestone, finish, steps, files, planText, head, attendedAt, session } = task
  return fingerprint(JSON.stringify([milestone, finish, steps, files, planText, head, attendedAt, session.run]))
}

export function fruitlessNudges(task: Task): number {
  const { nudges } = task.following
  return nudges && nudges.progress === progressOf(task) ? nudges.count : 0
}

export function waitsOnMerge(task: Task): boolean {
  return task.finish !== null && task.prs.some(isUnmerged)
}

function hasNudgeWaiting({ messages }: Task): boolean {
  return messages.some(({ sender, purpose, status }) => {
    return sender.kind === 'manager' && purpose === 'nudge' && status === 'waiting'
  })
}

export function nudgeAgent(change: TaskChange, words: string): Message {
  const { unit: task, now, policy } = change
  if (task.finish || task.accepted || task.ending) throw new Refusal('conflict', 'nudge_finished')
  if (task.session.phase !== 'running') throw new Refusal('conflict', 'nudge_no_session')
  if (hasNudgeWaiting(task)) throw new Refusal('conflict', 'nudge_still_waiting')
  const count = fruitlessNudges(task)
  if (count >= policy.nudgesInARow) throw new Refusal('conflict', 'nudges_spent', { count })
  task.following.nudges = {
    count: count + 1,
    at: now,
    last: headline(words, 300),
    progress: progressOf(task),
    asked: false,
  }
  return queueMessage(change, { purpose: 'nudge', body: text('tell_nudge', { words: managersWords(words) }) })
}

/** The last nudge has its chance first: the agent must have gone quiet again. */
export function nudgesAskDueAt(task: Task, policy: Policy): number | null {
  const { nudges } = task.following
  if (!nudges || nudges.asked || fruitlessNudges(task) < policy.nudgesInARow) return null
  if (task.session.phase !== 'running' || task.ending || task.turn.open || task.asks.some(isOpen)) return null
  return Math.max(nudges.at, activeAt(task)) + policy.idleAfterMs
}

export function raiseNudgesAsk(change: TaskChange): void {
  const { nudges } = change.unit.following
  if (!nudges) return
  nudges.asked = true
  const title = text('ask_nudges_fruitless', { count: nudges.count })
  raiseAsk(change, { kind: 'question', ref: 'nudges', cause: { type: 'agent' }, title })
}
