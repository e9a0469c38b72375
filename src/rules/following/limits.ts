import type { Policy } from '../policy.ts'
import { Refusal } from '../refusal.ts'
import { standingBackUntil } from '../tasks/control.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text } from '../text/text.ts'
import { cappedUntil } from './following.ts'

const DEEDS_REMEMBERED = 24

/** Why the manager may do nothing on this task but read a person's words; null if it may act. */
export function whyHandsOff(task: Task, now: number, policy: Policy): Text | null {
  if (task.readOnly) return text('adopted_read_only')
  if (task.control === 'human') return text('hands_off_human')
  const backAt = standingBackUntil(task, policy) ?? 0
  if (backAt > now) return text('hands_off_standing_back', { backAt })
  const freeAt = cappedUntil(task, now, policy)
  return freeAt === null ? null : text('hands_off_capped', { count: policy.managerActs, freeAt })
}

/** Every verdict, nudge, question and correction of the manager's begins here. One that is then refused is not counted. */
export function beginAct({ unit: task, now, policy }: TaskChange): void {
  const why = whyHandsOff(task, now, policy)
  if (why) throw new Refusal('forbidden', why.code, why.params)
  task.following.actedAt = [...task.following.actedAt, now].slice(-policy.managerActs)
}

/** A turn that a crash cut short is run again for the same occasion, and must not do the same thing twice. */
export function onlyOnce(memory: { deeds: string[] }, occasion: string, deed: string): void {
  const key = `${occasion} ${deed}`
  if (memory.deeds.includes(key)) throw new Refusal('conflict', 'manager_did_already')
  memory.deeds = [...memory.deeds, key].slice(-DEEDS_REMEMBERED)
}
