import { byUrgency, isOpen } from '../asks/ask.ts'
import { labelInGoal, whyHeld } from '../goals/task-labels.ts'
import type { Policy } from '../policy.ts'
import { isUnmerged } from '../prs/pr.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { hasOpenSubtask } from './subtasks.ts'
import { activeAt, isBlocking, type Label, type Task } from './task.ts'

/** When a working task turns idle if nothing more happens; null while only a fact can end the work. */
export function worksUntil(task: Task, policy: Policy): number | null {
  if (task.session.phase !== 'running') return null
  if (!task.turn.open) return activeAt(task) + policy.idleAfterMs
  // Nobody reports the death of an adopted process, so its open turn cannot be trusted for ever.
  return task.readOnly && task.session.pid === null ? activeAt(task) + policy.adoptedTurnSilentAfterMs : null
}

function whatItDoes(task: Task): Text {
  if (task.dialogs.some(({ withManager, askAt }) => withManager && askAt !== null)) return text('why_plan_with_manager')
  if (task.dialogs.some((pending) => isBlocking(pending) && !pending.reply)) return text('why_dialog_open')
  const step = task.steps.find(({ status }) => status === 'active')
  if (step) return verbatim(step.text)
  if (task.milestone) return verbatim(task.milestone.text)
  return text(task.turn.open ? 'why_turn_open' : 'why_wrote_lately')
}

function whyQueued(task: Task): Text {
  const [first] = task.waitingFor
  return first ? text('why_waits_dependency', { title: first.title }) : (whyHeld(task) ?? text('why_waits_slot'))
}

/** The first label that holds, and why. */
export function labelOf(task: Task, now: number, policy: Policy): [Label, Text] {
  const { session } = task
  const [need] = task.asks.filter(isOpen).sort(byUrgency)
  if (task.ending) return [task.ending.kind, task.ending.why]
  if (need) return ['needs_you', need.joinedTo ? text('why_joined', { name: need.joinedTo.name }) : need.title]
  if (session.phase === 'queued') return ['queued', whyQueued(task)]
  if (task.hostSilentSince !== null) return ['idle', text('why_host_unreachable', { silentAt: task.hostSilentSince })]
  const inGoal = labelInGoal(task)
  if (inGoal) return inGoal
  if (task.forgeProblem && (task.certifying || task.publishing)) return ['working', text('why_waits_forge')]
  if (task.certifying) return ['working', text('why_certifying')]
  if (task.prs.some(({ merging }) => merging)) return ['working', text('why_merging')]
  if (task.publishing) return ['working', text('why_publishing')]
  const enqueued = task.prs.find((pr) => isUnmerged(pr) && pr.hosted?.enqueued)?.hosted
  if (enqueued) return ['working', text('why_enqueued', { number: String(enqueued.number) })]
  if (task.parent && task.finish && !task.turn.open) return ['idle', text('why_subtask_finished')]
  if (session.closing && !task.finish && task.certificate?.verified === false)
    return ['session_closed', text('why_closed_refused', { why: session.closing.why })]
  if (session.closing) return [task.finish ? 'idle' : 'session_closed', session.closing.why]
  if (session.phase === 'preparing')
    return ['working', text(task.workplace.kind === 'shared' ? 'why_starting' : 'why_preparing')]
  if (session.phase === 'starting') return ['working', text('why_starting')]
  const isWorking = now < (worksUntil(task, policy) ?? Infinity)
  if (session.absentSince !== null) return [isWorking ? 'working' : 'idle', text('why_absent')]
  if (isWorking) return ['working', whatItDoes(task)]
  if (task.revisit) return ['idle', text('why_revisited')]
  const draft = task.finish && task.prs.find(({ state }) => state === 'draft')?.hosted
  if (draft) return ['idle', text('why_draft', { number: String(draft.number) })]
  if (hasOpenSubtask(task)) return ['idle', text('why_waits_subtasks')]
  if (task.finish) return ['idle', text('why_finished_idle')]
  return ['idle', text(task.traits.transcript ? 'why_idle' : 'why_silent')]
}
