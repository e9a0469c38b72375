import { joined, section, time } from '../../manager/briefing/parts.ts'
import { asData, asPersonsWords } from '../../manager/data.ts'
import type { JournalEntry } from '../../rules/change.ts'
import type { Goal, GoalEvent } from '../../rules/goals/goal.ts'
import { failedAttempts, type GoalTask, isRunning } from '../../rules/goals/membership.ts'
import { currentStep } from '../../rules/goals/step-times.ts'
import { type Agenda, isPatrolEntry } from '../../rules/goals/turns.ts'
import { inWords } from '../../rules/text/words.ts'
import { listOpenAsks } from '../../store/ask-queries.ts'
import { readJournal } from '../../store/journal.ts'
import type { App } from '../app.ts'
import { sharedAsksSection } from '../manager/background/shared-asks.ts'
import { subjectOf } from '../views/asks.ts'
import { goalTasks, readGoal } from './goals.ts'
import { type GoalBranch, readGoalBranch } from './integration-state.ts'

const LOG_READ = 200
const LOG_SHOWN = 25
const ANSWERS_SHOWN = 20
const TERMS_CHARACTERS = 60_000

function known(at: number | null): string {
  return at === null ? 'unknown' : time(at)
}

function listed(heading: string, items: string[]): string | false {
  return items.length > 0 && [`${heading}:`, ...items.map((item, index) => `${index + 1}. ${item}`)].join('\n')
}

/** A person approved them, but a model may have worded them, so they are no message of a person's. */
function terms({ title, purpose, criteria, outOfScope, constraints }: Goal): string {
  const lists = [
    listed('Acceptance criteria', criteria),
    listed('Out of scope', outOfScope),
    listed('Constraints', constraints),
  ]
  return asData('the approved goal', joined([`Title: ${title}`, `Purpose: ${purpose}`, ...lists]), TERMS_CHARACTERS)
}

export function prFacts({ pr }: Goal): string {
  if (!pr) return 'It has no PR.'
  const name = pr.hosted ? `PR number ${pr.hosted.number}` : 'Its PR, on the local forge and with no number,'
  return `${name} is ${pr.hosted?.enqueued ? 'in the merge queue' : pr.state}, at ${pr.head}.`
}

function standing(goal: Goal, head: string | null): string {
  return [
    `Goal ${goal.id} is ${goal.progress} and ${goal.execution}. Repository: ${goal.repo}. Target: ${goal.target}.`,
    `Its branch, ${goal.branch}, is at ${head ?? 'an unknown commit'}. ${prFacts(goal)}`,
    ...(goal.autoRun ? [] : ['Tasks that you enqueue wait until a person runs them.']),
  ].join('\n')
}

function taskEntry(task: GoalBranch['tasks'][number]): string {
  const { id, goal, status, attempt, dependsOn, integration, finish } = task
  const checkpoint = goal.stop && task.checkpoints.at(-1)
  const facts = [
    `Task ${id}${goal.key ? ` (key ${goal.key})` : ''}: ${status.label}, attempt ${attempt}, ${integration.state}.`,
    dependsOn.length > 0 && `Depends on ${dependsOn.join(', ')}.`,
    goal.stop &&
      `That attempt stopped at ${time(goal.stop.at)} (${goal.stop.cause}); failures: ${failedAttempts(goal)}.`,
    goal.stop && `Checkpoint: ${checkpoint ? (checkpoint.commit ?? 'its commit is unknown') : 'none'}.`,
  ]
  const words = [
    `Title: ${task.title}`,
    `State: ${inWords(status.why)}`,
    finish && `Summary: ${finish.summary}`,
    goal.stop ? `Stopped: ${inWords(goal.stop.why)}` : `Integration: ${inWords(integration.why)}`,
  ]
  return `${facts.filter(Boolean).join(' ')}\n${asData('task', words.filter(Boolean).join('\n'), 1200)}`
}

function logEntry({ at, actor, text, evidence }: JournalEntry): string {
  if (text.code === 'goal_log_note_person' && evidence) return asPersonsWords('the work log', at, inWords(evidence))
  const words = [inWords(text), evidence && inWords(evidence)].filter(Boolean).join('\n')
  return `${time(at)}, by the ${actor.kind}:\n${asData('work log', words, 1000)}`
}

/** The goal as it is now: its terms, and its tasks as git has them. Then what it remembers. */
export async function describeGoal(app: App, id: string): Promise<string> {
  const goal = await readGoal(app, id)
  const { head, tasks } = await readGoalBranch(app, goal, await goalTasks(app.store.db, id))
  const { items } = await readJournal(app.store.db, [id], { limit: LOG_READ })
  const answers = goal.answers.map(
    ({ question, answer, at }) =>
      `${asData('your question', inWords(question), 1000)}\n${asPersonsWords('an ask', at, answer)}`,
  )
  return joined([
    section('The goal', [standing(goal, head), terms(goal)]),
    section('Its tasks', tasks.filter((task) => !task.goal.removed).map(taskEntry)) || '## Its tasks\n\nNone.',
    section('Questions answered', answers, ANSWERS_SHOWN),
    section(
      'Work log, patrols aside',
      items
        .filter(({ text }) => !isPatrolEntry(text))
        .reverse()
        .map(logEntry),
      LOG_SHOWN,
    ),
  ])
}

function eventEntry({ number, at, what, data, said }: GoalEvent): string {
  const parts = [data && asData('event', inWords(data), 10_000), said !== null && asPersonsWords('the goal', at, said)]
  return [`Event ${number}, ${time(at)}: ${inWords(what)}`, ...parts].filter(Boolean).join('\n')
}

function timing(task: GoalTask): string {
  const step = currentStep(task)
  const finished = task.goal.steps.filter(({ finishedAt }) => finishedAt !== null)
  const steps = [
    step
      ? `Current step, since ${known(step.since)}, begun ${step.times} time(s): ${step.text}`
      : 'Current step: unknown',
    ...finished.map(({ text, finishedAt }) => `Finished at ${known(finishedAt)}: ${text}`),
  ]
  return `Task ${task.id} started at ${known(task.goal.startedAt)}.\n${asData('steps', steps.join('\n'), 3000)}`
}

async function patrolSection(app: App, goal: Goal, overdue: string[]): Promise<string> {
  const tasks = await goalTasks(app.store.db, goal.id)
  const ids = [goal.id, ...tasks.map(({ id }) => id)]
  const asks = (await listOpenAsks(app.store.db)).filter((item) => ids.includes(subjectOf(item).id))
  return section('Patrol', [
    `The last real work-log entry is from ${time(goal.workedAt ?? goal.createdAt)}.`,
    overdue.length > 0 ? `Overdue:\n${overdue.map((line) => `- ${line}`).join('\n')}` : 'Nothing is overdue.',
    ...tasks.filter(isRunning).map(timing),
    ...asks.map(
      (item) =>
        `Ask ${item.ask.id} (${item.ask.kind}, on ${subjectOf(item).id}) was asked at ${time(item.ask.askedAt)}.`,
    ),
  ])
}

/** All that a turn on the goal will know. What it is for comes last. */
export async function goalPrompt(app: App, id: string, { events, overdue }: Agenda): Promise<string> {
  const goal = await readGoal(app, id)
  return joined([
    `It is ${time(app.clock.now())}.`,
    await describeGoal(app, id),
    await sharedAsksSection(app, goal.owner),
    overdue && (await patrolSection(app, goal, overdue.map(inWords))),
    section('Events to handle, in order', events.map(eventEntry)),
  ])
}
