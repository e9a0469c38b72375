import { record } from '../change.ts'
import { Refusal } from '../refusal.ts'
import { text } from '../text/text.ts'
import { abandonTask } from './ending.ts'
import type { Task, TaskChange } from './task.ts'

/** A host that takes new tasks. */
export interface Site {
  host: string
  freeSlots: number
  agents: string[]
  /** Its clones, by repository. */
  roots: Map<string, string>
}

/** Whether nothing ties it to a host yet. A subtask has to be with its parent's branch. */
function isMovable({ workplace, parent }: Task): boolean {
  return workplace.kind === 'own' && workplace.state === 'planned' && parent === null
}

export function canRun({ roots, agents }: Site, { repo, agent }: Pick<Task, 'repo' | 'agent'>): boolean {
  return roots.has(repo ?? '') && agents.includes(agent)
}

/** The one with the most room. `home` is its parent's host, or else its own, which wins among equals. */
export function siteFor<S extends Site>(task: Task, home: string, sites: S[]): S | undefined {
  const able = sites.filter((site) => site.host === home || (isMovable(task) && canRun(site, task)))
  const [best] = able.sort(
    (one, other) => other.freeSlots - one.freeSlots || +(other.host === home) - +(one.host === home),
  )
  return best && best.freeSlots > 0 ? best : undefined
}

export function placeTask(change: TaskChange, host: string, place: { root: string; path: string }): void {
  Object.assign(change.unit, { host, hostSilentSince: null })
  Object.assign(change.unit.workplace, place)
  record(change, text('journal_placed', { host }))
}

/** Null when the host is back. Nothing else is concluded: its agents may well be working. */
export function hostSilent(change: TaskChange, since: number | null): void {
  const task = change.unit
  if (task.hostSilentSince === since) return
  task.hostSilentSince = since
  record(change, text(since === null ? 'journal_host_back' : 'journal_host_silent', { host: task.host }))
}

export function canStartElsewhere({ hostSilentSince, ending, parent, workplace }: Task): boolean {
  return hostSilentSince !== null && !ending && !parent && workplace.kind === 'own'
}

export function requireStartableElsewhere(task: Task): void {
  if (task.hostSilentSince === null) throw new Refusal('conflict', 'task_host_reachable')
  if (!canStartElsewhere(task)) throw new Refusal('conflict', 'task_not_movable')
}

/** Its session cannot be stopped now. Once its host is back, it shows as any abandoned task's that still runs. */
export function startedElsewhere(change: TaskChange, id: string): void {
  requireStartableElsewhere(change.unit)
  abandonTask(change, text('why_started_elsewhere', { id }))
}
