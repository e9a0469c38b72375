import { raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { text } from '../text/text.ts'
import type { Task, TaskChange } from './task.ts'

export function stopWaitingFor(change: TaskChange, id: string): void {
  change.unit.waitingFor = change.unit.waitingFor.filter((dependency) => dependency.id !== id)
}

export function dependencyChanged(change: TaskChange, { id, title, ending }: Task): void {
  if (!ending || !change.unit.waitingFor.some((dependency) => dependency.id === id)) return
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
