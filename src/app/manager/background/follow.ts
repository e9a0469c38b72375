import { randomUUID } from 'node:crypto'
import { taskBriefing } from '../../../manager/briefing/task.ts'
import { SERVER } from '../../../rules/actor.ts'
import { mayHoldConsent } from '../../../rules/following/act-consent.ts'
import { dueEvents, isReading, turnEnded } from '../../../rules/following/events.ts'
import type { PersonsWords } from '../../../rules/following/evidence.ts'
import type { ManagerEvent } from '../../../rules/following/following.ts'
import { callForPatrol } from '../../../rules/following/patrol.ts'
import { planMark, planWithManager } from '../../../rules/following/plans.ts'
import type { Task } from '../../../rules/tasks/task.ts'
import { listOpenAsks } from '../../../store/ask-queries.ts'
import { readJournal } from '../../../store/journal.ts'
import type { App } from '../../app.ts'
import { changeTask, decide } from '../../decide.ts'
import { readTask } from '../../read-task.ts'
import { catchUp } from '../../sensors/transcripts.ts'
import { applyToTask, taskIn } from '../../transaction.ts'
import { runTurn, type TurnOutcome } from '../run-turn.ts'
import type { Turn } from '../tool.ts'
import { applyToPatrol } from './patrol-unit.ts'
import { personsWordsOn } from './persons-words.ts'
import { screenOf } from './screen.ts'
import { sharedAsksSection } from './shared-asks.ts'

const JOURNAL_READ = 60

/** Where the person has written nothing that could allow an act, its ask shows with no model called. */
async function skipHopelessActs(app: App, task: Task): Promise<void> {
  if (task.following.withheld.length === 0) return
  const written = await personsWordsOn(app, task)
  const hopeless = task.following.events.filter(
    ({ type, ref }) => type === 'act' && !mayHoldConsent(task, ref, written),
  )
  if (hopeless.length > 0) await changeTask(app, task.id, (change) => turnEnded(change, hopeless, true))
}

async function briefingOn(app: App, task: Task, events: ManagerEvent[], written: PersonsWords[]): Promise<string> {
  const { db } = app.store
  const others = (await listOpenAsks(db)).flatMap(({ ask, task: other }) =>
    other && other.id !== task.id && other.owner === task.owner ? { ask, task: other } : [],
  )
  return taskBriefing({
    now: app.clock.now(),
    policy: app.policy,
    task,
    events,
    written,
    others,
    journal: (await readJournal(db, [task.id], { limit: JOURNAL_READ })).items.toReversed(),
    screen: events.some(({ type }) => type === 'back') ? await screenOf(app, task) : null,
    sharedAsks: await sharedAsksSection(app, task.owner),
  })
}

/**
 * A person's words wait for no other turn. One that waits for a slot is hurried. One that has begun without them, with
 * the events that `taken` gives, is cut short, and then has no outcome.
 */
async function runTaskTurn(
  app: App,
  turn: Turn & { lane: 'task' },
  prompt: () => Promise<string | null>,
  taken: () => ManagerEvent[],
): Promise<TurnOutcome | null> {
  const [hurry, outdated] = [new AbortController(), new AbortController()]
  let lastTyped = 0
  function cutIfOutdated(): void {
    if (lastTyped > (taken().at(-1)?.number ?? Infinity)) outdated.abort()
  }
  function onTask(id: string, task: Task | null): void {
    if (id !== turn.taskId || !task) return
    const { events } = task.following
    if (events.some(isReading)) hurry.abort()
    lastTyped = events.findLast(({ type }) => type === 'typed')?.number ?? 0
    cutIfOutdated()
  }
  app.events.on('task', onTask)
  try {
    onTask(turn.taskId, await readTask(app, turn.taskId))
    const signals = { hurry: hurry.signal, signal: outdated.signal }
    const outcome = await runTurn(app, { turn, prompt: () => prompt().finally(cutIfOutdated), ...signals })
    return outcome.result === 'stopped' && outdated.signal.aborted ? null : outcome
  } finally {
    app.events.off('task', onTask)
  }
}

/** Gives the manager a task's events. They leave the task only once their turn has ended, so a crash loses none. */
export async function follow(app: App, id: string): Promise<void> {
  await catchUp(app, id)
  await skipHopelessActs(app, await readTask(app, id))
  const due = (task: Task): ManagerEvent[] => dueEvents(task, app.clock.now(), app.policy)
  const turn: Turn & { lane: 'task' } = { id: randomUUID(), lane: 'task', taskId: id }
  let taken: ManagerEvent[] = []

  async function prompt(): Promise<string | null> {
    const task = await readTask(app, id)
    taken = due(task)
    if (taken.length === 0) return null
    const plan = taken.some(({ type }) => type === 'plan') ? planWithManager(task) : undefined
    Object.assign(turn, { occasion: `event-${task.following.occasion}`, plan: plan && planMark(plan) })
    return briefingOn(app, task, taken, await personsWordsOn(app, task))
  }

  if (due(await readTask(app, id)).length === 0 && app.policy.manager === 'on') return
  const outcome = await runTaskTurn(app, turn, prompt, () => taken)
  // As after a crash, its events and its occasion stay for the next turn, which is already asked for.
  if (!outcome || app.closing.aborted) return
  const { result } = outcome
  await decide(app, async (transaction) => {
    const task = await taskIn(transaction, id)
    await applyToTask(transaction, task, SERVER, (change) => {
      turnEnded(change, taken, result === 'done')
      change.unit.following.occasion = null
    })
    if (result === 'stopped') return
    await applyToPatrol(transaction, (change) => {
      if (result === 'failed') change.unit.isBehind = true
      else if (change.unit.isBehind) callForPatrol(change)
    })
  })
}
