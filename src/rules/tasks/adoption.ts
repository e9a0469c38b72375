import { takeOverAmendments } from '../amendments/amendments.ts'
import { isOpen } from '../asks/ask.ts'
import { closeByFact, forgetHeldQuestions, openTwin } from '../asks/lifecycle.ts'
import { beginChange, type Circumstances, record } from '../change.ts'
import type { AgentFact } from '../facts.ts'
import { text, verbatim } from '../text/text.ts'
import { applyFact } from './agent-facts.ts'
import { blankTask } from './create.ts'
import { hasProcess, isSettled, type Task, type TaskChange } from './task.ts'

export type Adoption = Parameters<typeof blankTask>[0] & {
  startedAt: number
  /** Where the conversation stands now. Its past is not replayed, so it raises no stale ask. */
  facts: AgentFact[]
}

export function adoptTask({ startedAt, facts, ...identity }: Adoption, circumstances: Circumstances): TaskChange {
  const change = beginChange(blankTask(identity, circumstances.now), circumstances)
  change.unit.readOnly = true
  Object.assign(change.unit.session, { phase: 'running', since: startedAt })
  record(change, text('journal_adopted', { agent: identity.agent }), verbatim(identity.workplace.path))
  for (const fact of facts) applyFact(change, fact)
  return change
}

/** A person started an adopted conversation again, outside Vigie. */
export function adoptedSessionBack(change: TaskChange): void {
  const { session, readOnly } = change.unit
  if (!readOnly || session.phase !== 'closed') return
  Object.assign(session, { phase: 'running', since: change.now, run: session.run + 1, closing: null })
  forgetHeldQuestions(change.unit)
  record(change, text('journal_session_started'))
}

/** The other's session and worktree outlive it, and are from now on this task's to stop and to clean up. */
function takeOverLeavings(task: Task, other: Task): void {
  const { id, title, workplace, strays = [] } = other
  if (other.readOnly || other.host !== task.host) return
  const own = hasProcess(other) ? [{ id, title, stopping: false }] : []
  task.strays = [...(task.strays ?? []), ...strays, ...own]
  const { kind, state, root, path, branch, earlier = [] } = workplace
  if (kind !== 'own' || root !== task.workplace.root || !branch) return
  task.workplace.earlier = [
    ...(task.workplace.earlier ?? []),
    ...earlier,
    ...(state === 'ready' ? [{ path, branch }] : []),
  ]
}

/** Two tasks turned out to be one conversation. This one keeps all that the other had. */
export function absorbTask(change: TaskChange, other: Task): void {
  const task = change.unit
  for (const ask of other.asks) {
    const isTwin = isOpen(ask) && openTwin(change, ask) !== undefined
    task.asks.push(ask)
    if (isTwin) closeByFact(change, [ask], { rule: 'duplicate', fact: other.id, why: text('ended_duplicate') })
  }
  task.absorbed.push(other.id, ...other.absorbed)
  task.messages.push(...other.messages.map((message) => ({ ...message, send: null })))
  task.dialogs.push(...other.dialogs.filter(({ dialog }) => !task.dialogs.some((own) => own.dialog.ref === dialog.ref)))
  task.prs.push(...other.prs)
  if (other.prs.some(({ merging }) => merging)) change.effects.add('merge')
  task.files.push(...other.files)
  task.tokens += other.tokens
  task.subtasks.push(...other.subtasks)
  // A certificate that stands has not seen these.
  if (!isSettled(task)) {
    takeOverAmendments(task, other.amendments)
    task.tickets.push(...other.tickets)
  }
  takeOverLeavings(task, other)
  const { path, branch } = other.workplace
  record(change, text('journal_absorbed', { title: other.title }), verbatim([path, branch].filter(Boolean).join(' ')))
}
