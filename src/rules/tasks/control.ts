import { causeGone, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { cappedUntil } from '../following/following.ts'
import { tellFromVigie, withdrawPointless } from '../messages/queue.ts'
import type { Policy } from '../policy.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text } from '../text/text.ts'
import { hasOpenSubtask } from './subtasks.ts'
import { activeAt, type Task, type TaskChange } from './task.ts'

/** Until when the person who last typed to the agent counts as being at its terminal. */
export function standingBackUntil(task: Task, policy: Policy): number | null {
  return task.typedAt === null ? null : task.typedAt + policy.standBackForMs
}

export function isPersonAtTerminal(task: Task, now: number, policy: Policy): boolean {
  return (standingBackUntil(task, policy) ?? 0) > now
}

export function whoFollows(task: Task, now: number, policy: Policy): Text {
  if (task.readOnly) return text('follows_read_only')
  if (task.control === 'human') return text('follows_human')
  if (isPersonAtTerminal(task, now, policy)) return text('follows_standing_back')
  if (policy.manager !== 'on') return text(policy.manager === 'off' ? 'follows_absent_manager' : 'follows_paused')
  const freeAt = cappedUntil(task, now, policy)
  return freeAt === null ? text('follows_manager') : text('follows_capped', { freeAt })
}

export function controlNote({ control }: Task): Text {
  return text(control === 'human' ? 'tell_control_human' : 'tell_control_manager')
}

export function changeControl(change: TaskChange, control: Task['control']): void {
  const task = change.unit
  if (change.actor.kind !== 'person') throw new Refusal('forbidden', 'control_is_a_persons')
  if (task.readOnly) throw new Refusal('conflict', 'adopted_read_only')
  if (task.control === control) return
  passControl(change, control, text(control === 'human' ? 'journal_control_taken' : 'journal_control_given'))
}

/** A person who turns the manager off takes its tasks back, or nobody would hear of an agent left waiting. */
export function handBackControl(change: TaskChange): void {
  passControl(change, 'human', text('journal_control_handed_back'))
}

function passControl(change: TaskChange, control: Task['control'], entry: Text): void {
  const task = change.unit
  task.control = control
  record(change, entry)
  causeGone(change, 'control', text('ended_control_changed'))
  withdrawPointless(change, text('withdrawn_control_changed'), ({ body }) => body.code.startsWith('tell_control_'))
  tellFromVigie(change, { purpose: 'notice', body: controlNote(task), wakes: false })
}

export function controlAskDueAt(change: TaskChange): number | null {
  const task = change.unit
  const isLeftWaiting =
    task.session.phase === 'running' && !task.turn.open && !task.finish && !task.ending && !hasOpenSubtask(task)
  if (task.control !== 'human' || task.readOnly || !isLeftWaiting || openAsks(change).length > 0) return null
  if (task.controlAskedFor === activeAt(task)) return null
  return Math.max(activeAt(task), task.session.since, task.attendedAt) + change.policy.controlAskAfterMs
}

/** An ask that has just ended is still in the unit, and will not be at the next change. */
export function noteEndedAsks({ unit: task }: TaskChange): void {
  for (const { ending } of task.asks) if (ending) task.attendedAt = Math.max(task.attendedAt, ending.at)
}

export function raiseControlAsk(change: TaskChange): void {
  const idleAt = activeAt(change.unit)
  change.unit.controlAskedFor = idleAt
  raiseAsk(change, { kind: 'control', ref: 'idle', cause: { type: 'control' }, title: text('ask_control', { idleAt }) })
}
