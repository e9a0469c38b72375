import { personOf } from '../../rules/actor.ts'
import { whyNotAmendable } from '../../rules/amendments/amendments.ts'
import { byUrgency, isOpen } from '../../rules/asks/ask.ts'
import type { JournalEntry } from '../../rules/change.ts'
import type { Message } from '../../rules/messages/message.ts'
import { budgetOf } from '../../rules/tasks/budget.ts'
import { isPersonAtTerminal, standingBackUntil, whoFollows } from '../../rules/tasks/control.ts'
import { canResume } from '../../rules/tasks/launch.ts'
import { noticesOf } from '../../rules/tasks/notices.ts'
import { canStartElsewhere } from '../../rules/tasks/placement.ts'
import { hasRoomForSubtasks } from '../../rules/tasks/subtasks.ts'
import { hasProcess, hasStrays, isAbandoned, type Task } from '../../rules/tasks/task.ts'
import { inWords, type Say } from '../../rules/text/words.ts'
import { latestMessages } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { readTask } from '../read-task.ts'
import { viewAsk } from './asks.ts'
import { viewAmendment, viewCertificate, viewPr, viewSubtask } from './completion.ts'
import { iso, isoOrNull, wordsOrNull } from './format.ts'
import type { MessageView } from './message-schemas.ts'
import type { JournalEntryView, TaskDetailView, TaskView } from './task-schemas.ts'

const MESSAGES_SHOWN = 200

function abilities(task: Task): TaskView['can'] {
  const isOwn = !task.readOnly
  const can: [TaskView['can'][number], boolean][] = [
    ['tell', isOwn && !isAbandoned(task)],
    ['amend', whyNotAmendable(task) === null],
    ['add_subtask', whyNotAmendable(task) === null && hasRoomForSubtasks(task)],
    ['diff', task.workplace.baseCommit !== null],
    ['terminal', isOwn && hasProcess(task)],
    ['start', task.session.phase === 'queued'],
    ['resume', canResume(task)],
    ['stop', isOwn && ((hasProcess(task) && !task.session.stopping) || hasStrays(task))],
    ['start-elsewhere', canStartElsewhere(task)],
    ['accept', !task.ending && (!task.accepted || task.revisit !== null)],
    ['request_changes', isOwn && !isAbandoned(task) && (task.finish !== null || task.accepted !== null)],
    ['abandon', !task.ending],
    ['control', isOwn && !task.ending],
  ]
  return can.filter(([, holds]) => holds).map(([ability]) => ability)
}

export function viewTask({ clock, policy }: App, task: Task, say: Say): TaskView {
  const { id, title, status, control, repo, agent, workplace, steps } = task
  const now = clock.now()
  return {
    id,
    title,
    label: status.label,
    why: say(status.why),
    since: iso(status.since),
    owner: task.owner,
    follows: say(whoFollows(task, now, policy)),
    control,
    standingBackUntil: isPersonAtTerminal(task, now, policy) ? isoOrNull(standingBackUntil(task, policy)) : null,
    repo,
    agent,
    parent: task.parent,
    goal: task.goal?.id ?? null,
    worktree: workplace.path,
    branch: workplace.branch,
    base: workplace.base,
    session: task.session.phase,
    adopted: task.readOnly,
    progress:
      steps.length > 0 ? { done: steps.filter((step) => step.status === 'done').length, total: steps.length } : null,
    createdAt: iso(task.createdAt),
    activeAt: isoOrNull(task.wroteAt),
    dueAt: isoOrNull(task.dueAt),
    can: abilities(task),
  }
}

export function viewMessage(
  { id, sender, body, status, why, send, createdAt, statusAt }: Message,
  say: Say,
): MessageView {
  const unsent: MessageView['can'] = status === 'waiting' && !send ? ['withdraw'] : []
  return {
    id,
    sender: sender.kind,
    person: personOf(sender),
    // As the agent reads it.
    text: inWords(body),
    status,
    why: wordsOrNull(why, say),
    createdAt: iso(createdAt),
    statusAt: iso(statusAt),
    can: status === 'failed' ? ['retry', 'withdraw'] : unsent,
  }
}

/** The prompt is shown on its own, and among the messages only when it has met with trouble. */
function isWorthListing(task: Task, { purpose, status, send }: Message): boolean {
  return (
    purpose !== 'prompt' || status === 'failed' || (status === 'waiting' && !send && task.session.phase === 'running')
  )
}

export async function viewTaskDetail(app: App, id: string, say: Say): Promise<TaskDetailView> {
  const task = await readTask(app, id)
  const { prompt, model, autonomy, host, attempt, dependsOn, steps, milestone, tokens } = task
  const messages = await latestMessages(app.store.db, task.id, MESSAGES_SHOWN)
  return {
    ...viewTask(app, task, say),
    ...{ prompt, model, autonomy, host, attempt, dependsOn, steps, tokens },
    planFirst: task.plan,
    conversation: task.conversation?.id ?? null,
    transcript: task.conversation?.transcript ?? null,
    notices: noticesOf(task).map(say),
    asks: task.asks
      .filter(isOpen)
      .sort(byUrgency)
      .map((ask) => viewAsk(app, { ask, task }, say)),
    prs: task.prs.map((pr) => viewPr(task, pr)),
    messages: messages.filter((message) => isWorthListing(task, message)).map((message) => viewMessage(message, say)),
    amendments: task.amendments.map(viewAmendment),
    checkpoints: task.checkpoints.map((checkpoint) => ({
      ...checkpoint,
      at: iso(checkpoint.at),
      why: say(checkpoint.why),
    })),
    subtasks: await Promise.all(task.subtasks.map((subtask) => viewSubtask(app, subtask, say))),
    issue: task.issue,
    mayMergeAndDeploy: task.guard.trusted,
    guard: task.traits.gate ? task.guard.mode : null,
    certificate: task.certificate && viewCertificate(task.certificate, say),
    summary: task.finish?.summary ?? null,
    plan: task.planText,
    milestone: milestone && { ...milestone, at: iso(milestone.at) },
    files: task.files.map(({ name, sha256, bytes, at }) => ({ name, sha256, bytes, at: iso(at) })),
    tickets: task.tickets.map(({ tree, at, ...ticket }) => ({ ...ticket, at: iso(at) })),
    tokenBudget: budgetOf(task, app.policy),
  }
}

export function viewJournalEntry(
  { number, at, actor, text, evidence }: JournalEntry & { number: number },
  say: Say,
): JournalEntryView {
  return {
    number,
    at: iso(at),
    by: actor.kind,
    person: personOf(actor),
    code: text.code,
    text: say(text),
    evidence: wordsOrNull(evidence, say),
  }
}
