import { type Ask, isOpen } from '../asks/ask.ts'
import { offerOf } from '../asks/offers.ts'
import type { Evidence } from '../certificates/check.ts'
import { record } from '../change.ts'
import { tellFromVigie } from '../messages/queue.ts'
import { Refusal } from '../refusal.ts'
import { text, verbatim } from '../text/text.ts'
import { stopWaitingFor } from './dependencies.ts'
import { endTask } from './ending.ts'
import { reopenTask } from './reopening.ts'
import { isAbandoned, isSettled, type Subtask, type Task, type TaskChange } from './task.ts'

const MAX_SUBTASKS = 100

export function subtaskState({ ending, finish, certifying, accepted }: Task): Subtask['state'] {
  if (ending?.kind === 'abandoned') return 'abandoned'
  return accepted || (finish && !certifying) ? 'finished' : 'open'
}

export function hasOpenSubtask({ subtasks }: Task): boolean {
  return subtasks.some(({ state }) => state === 'open')
}

/** A parent that waits on its subtasks must not keep them from starting. */
export function holdsSlot(task: Task): boolean {
  return task.status.label === 'working' && !task.readOnly && !hasOpenSubtask(task)
}

/** A subtask starts from its parent's branch, or works beside it in a shared checkout. */
export function hasRoomForSubtasks({ repo, workplace }: Task): boolean {
  return repo !== null && (workplace.branch !== null || workplace.kind === 'shared')
}

export function requireOpenToSubtasks(parent: Task): void {
  if (parent.readOnly) throw new Refusal('conflict', 'adopted_read_only')
  if (isSettled(parent)) throw new Refusal('conflict', 'subtask_too_late')
  if (parent.subtasks.length >= MAX_SUBTASKS)
    throw new Refusal('conflict', 'subtasks_too_many', { limit: MAX_SUBTASKS })
}

export function addSubtask(change: TaskChange, { id, title }: Pick<Task, 'id' | 'title'>): void {
  requireOpenToSubtasks(change.unit)
  change.unit.subtasks.push({ id, title, state: 'open' })
  record(change, text('journal_subtask_added', { title }), verbatim(id))
}

/** A subtask gets no verdict of its own: what it delivered is recorded, and judged with its root. */
export function subtaskFinished(change: TaskChange, { branch, files }: Evidence): void {
  Object.assign(change.unit, { certifying: false, head: branch?.head ?? null })
  const params = { commits: branch?.commits.length ?? 0, files: files.length }
  record(change, text('journal_subtask_recorded', params), branch && verbatim(branch.head))
}

/** Applied to the parent. */
export function subtaskChanged(change: TaskChange, child: Task): void {
  const parent = change.unit
  const known = parent.subtasks.find(({ id }) => id === child.id)
  const state = subtaskState(child)
  if (!known || known.state === state) return
  known.state = state
  const params = {
    id: child.id,
    title: child.title,
    branch: child.workplace.branch ?? '',
    summary: child.finish?.summary ?? '',
  }
  record(change, text(`journal_subtask_${state}`, params))
  if (state === 'open') {
    const hasResult = parent.certificate?.verified || parent.accepted || (parent.parent && parent.finish)
    if (hasResult && !isAbandoned(parent)) reopenTask(change, text('journal_subtask_open', params))
  } else if (!parent.ending) {
    const hasNoBranch = state === 'finished' && child.workplace.kind === 'shared'
    const body = text(hasNoBranch ? 'tell_shared_subtask_finished' : `tell_subtask_${state}`, params)
    tellFromVigie(change, { purpose: 'notice', body })
  }
}

/** Applied to the parent of a task that was merged into another. */
export function subtaskAbsorbed({ unit }: TaskChange, id: string): void {
  unit.subtasks = unit.subtasks.filter((subtask) => subtask.id !== id)
}

/** Applied to the subtask. It starts once its parent has a branch, and ends with its parent. */
export function parentChanged(change: TaskChange, parent: Task): void {
  const child = change.unit
  if (parent.workplace.state !== 'planned') stopWaitingFor(change, parent.id)
  if (!parent.ending || child.ending) return
  const kind = parent.ending.kind === 'done' && subtaskState(child) === 'finished' ? 'done' : 'abandoned'
  const end = { at: change.now, why: text('why_ended_with_parent', { title: parent.title }) }
  if (kind === 'done') child.accepted ??= end
  endTask(change, { kind, ...end })
}

/** The agent waits for its answer, whoever raised it. */
function waitsOnPerson(ask: Ask): boolean {
  const { cause } = ask
  return isOpen(ask) && (cause.type === 'act' ? cause.held !== null : ['agent', 'dialog'].includes(cause.type))
}

/**
 * Where a plain reply to a parent goes. One that has nothing to ask itself, and only waits on its subtasks, passes
 * it to the single question open below it. Null: it is for the parent.
 */
export function replyTarget(parent: Task, descendants: Task[]): { task: Task; ask: Ask } | null {
  const hasOwnQuestion = parent.asks.some((ask) => waitsOnPerson(ask) && ask.kind !== 'blocked')
  if (hasOwnQuestion || parent.turn.open || parent.ending) return null
  const waiting = descendants.flatMap((task) =>
    task.ending ? [] : task.asks.filter(waitsOnPerson).map((ask) => ({ task, ask })),
  )
  const [only] = waiting
  if (!only) return null
  if (waiting.length === 1 && offerOf(only.ask, only.task).reply === 'answer') return only
  const tasks = [...new Set(waiting.map(({ task }) => `${task.id} (${task.title})`))].join(', ')
  throw new Refusal('conflict', waiting.length === 1 ? 'reply_is_no_approval' : 'reply_several_wait', { tasks })
}
