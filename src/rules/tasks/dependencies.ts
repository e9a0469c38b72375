import { raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { text } from '../text/text.ts'
import type { Task, TaskChange } from './task.ts'

export function stopWaitingFor(change: TaskChange, id: string): void {
  change.unit.waitingFor = change.unit.waitingFor.filter((dependency) => dependency.id !== id)
}

/** A dependency also answers for the tasks that were merged into it. */
export function awaitedIds({ waitingFor }: Task, dependency: Task): string[] {
  return waitingFor.map(({ id }) => id).filter((id) => id === dependency.id || dependency.absorbed.includes(id))
}

export function dependencyChanged(change: TaskChange, dependency: Task): void {
  for (const id of awaitedIds(change.unit, dependency)) dependencyEnded(change, id, dependency)
}

function dependencyEnded(change: TaskChange, id: string, { title, ending }: Task): void {
  if (!ending) return
  if (ending.kind === 'done') {
    stopWaitingFor(change, id)
    record(change, text('journal_dependency_met', { title }))
    return
  }
  raiseAsk(change, {
    kind: 'blocked',
    ref: `dependency:${id}`,
    cause: { type: 'dependency', task: id },
    title: text('ask_dependency_abandoned', { title }),
  })
}
