import { type Ask, isOpen } from '../asks/ask.ts'
import { withdrawPointless } from '../messages/queue.ts'
import type { Policy } from '../policy.ts'
import { isPersonAtTerminal } from '../tasks/control.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { text } from '../text/text.ts'
import { type ManagerEvent, wakeManager } from './following.ts'
import { whyHandsOff } from './limits.ts'
import { planWithManager } from './plans.ts'

function hasPoint(task: Task, { type, ref }: ManagerEvent): boolean {
  const ask: Ask | undefined = task.asks.find((one) => one.id === ref && isOpen(one))
  if (type === 'typed') return ask !== undefined && ask.typedAt !== null
  if (type === 'act') return task.following.withheld.some((run) => run.ref === ref)
  if (task.control === 'human') return false
  if (type === 'ask') return ask !== undefined && !ask.joinedTo
  if (type === 'plan') return planWithManager(task)?.dialog.ref === ref
  return (type === 'end') === (task.ending !== null)
}

/** Reading a person's words is never held up. */
export function isReading({ type }: ManagerEvent): boolean {
  return type === 'typed' || type === 'act'
}

/** The events that the manager is free to take now, late ones included. */
export function openEvents(task: Task, now: number, policy: Policy): ManagerEvent[] {
  if (policy.manager !== 'on') return []
  const isFree = whyHandsOff(task, now, policy) === null
  // One sensor may see a plan's dialog before another has its text.
  const isReady = ({ type }: ManagerEvent): boolean => type !== 'plan' || !!planWithManager(task)?.dialog.plan
  return task.following.events.filter((event) => isReading(event) || (isFree && isReady(event)))
}

/** What a turn on this task is to take now. Late events start no turn, but go along with one. */
export function dueEvents(task: Task, now: number, policy: Policy): ManagerEvent[] {
  const events = openEvents(task, now, policy)
  return events.some(({ late }) => !late) ? events : []
}

/** Whatever the turn left undecided goes to the person at once. Unless it was `handled`, its events stay for a patrol. */
export function turnEnded(change: TaskChange, taken: ManagerEvent[], handled: boolean): void {
  const { following } = change.unit
  for (const { type, ref } of taken) {
    const plan = planWithManager(change.unit)
    if (type === 'plan' && plan?.dialog.ref === ref) plan.askAt = change.now
    for (const run of following.withheld) if (type === 'act' && run.ref === ref) run.showAt = change.now
  }
  const wasTaken = (event: ManagerEvent): boolean => taken.some(({ number }) => number === event.number)
  if (handled) following.events = following.events.filter((event) => !wasTaken(event))
  else for (const event of following.events.filter(wasTaken)) event.late = true
}

/** Draws from the task's state what the manager has to see, and what it has to leave alone. */
export function followEvents(change: TaskChange): void {
  const { unit: task, now, policy } = change
  const { following } = task
  const isAtTerminal = isPersonAtTerminal(task, now, policy)
  if (isAtTerminal || task.control === 'human') {
    const why = text(isAtTerminal ? 'withdrawn_person_stepped_in' : 'withdrawn_control_taken')
    withdrawPointless(change, why, ({ sender, purpose }) => sender.kind === 'manager' && purpose === 'nudge')
  }
  if (following.stoodBack && !isAtTerminal) wakeManager(change, 'back')
  following.stoodBack = isAtTerminal && task.control === 'manager'
  following.actedAt = following.actedAt.filter((at) => at + policy.managerCapForMs > now)
  following.events = following.events.filter((event) => policy.manager !== 'off' && hasPoint(task, event))
  if (policy.manager === 'paused') for (const event of following.events) event.late = true
  for (const ask of task.asks) if (!isOpen(ask)) delete ask.joinedTo
  const isDue = dueEvents(task, now, policy).length > 0
  following.occasion = isDue ? (following.occasion ?? ++following.eventCount) : null
  if (isDue) change.effects.add('follow')
}
