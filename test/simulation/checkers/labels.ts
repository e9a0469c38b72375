import type { AskView, TaskView } from '../../../src/app/views/schemas.ts'
import { request } from '../world/page.ts'
import { MINUTE, SECOND } from '../world/timeline.ts'
import { type Work, wordsIn } from '../world/work.ts'
import { LATEST_NEWS_MS, type World } from '../world/world.ts'
import type { MakeChecker } from './checker.ts'

const IDLE_AFTER_MS = 3 * MINUTE
const CLOSED_AFTER_MS = 3 * MINUTE
const PLAN_ASK_AFTER_MS = 5 * MINUTE
/** For the server's own reads and writes. */
const SLACK_MS = 5 * SECOND

/** Whether a whole sweep has passed since anything happened to the task, and any grace that the manual gives. */
function isSwept({ time, server, climate }: World, work: Work): boolean {
  if (work.busy > 0 || server.readyAt === null) return false
  const absence = work.everStarted && !work.agent ? CLOSED_AFTER_MS : 0
  const plan = work.living?.shown?.dialog.kind === 'plan' ? PLAN_ASK_AFTER_MS : 0
  const stillFor = time.now - Math.max(work.touchedAt, server.readyAt)
  return stillFor > Math.max(climate.sweepEveryMs, LATEST_NEWS_MS) + absence + plan + SLACK_MS
}

/** Accepted as it stood, with nothing said or done since the agent finished. */
function isPlainlyDone(work: Work): boolean {
  const { acceptedAt, finishedAt, workedAt, spokeAt, triedAt } = work
  return acceptedAt > finishedAt && finishedAt > Math.max(workedAt, spokeAt, triedAt.changes)
}

function whyNotNeeded(work: Work, ask: AskView): string | null {
  const [dialog] = wordsIn(ask.text, 'd')
  if (dialog && ask.kind !== 'question' && work.living?.shown?.dialog.ref !== dialog) return 'its dialog has gone'
  if (ask.source === 'agent' && !work.living) return 'its agent has gone'
  if (dialog && work.dialogs.get(dialog)?.ending?.match(/vigie|terminal|dropped/)) return 'its dialog has ended'
  if ((work.questions.get(wordsIn(ask.text, 'q')[0] ?? '')?.askedAt ?? Infinity) < work.movedOnAt)
    return 'the agent has moved on'
  if (ask.kind === 'merge' && work.isMerged) return 'its branch is merged'
  return ask.kind === 'control' && work.living?.isInTurn && !work.isPlain ? 'the agent is working' : null
}

/** The word of a dialog or a question that waits for a person, with no ask to say so. */
function unshownNeed(world: World, work: Work, asks: AskView[], closed: Set<string>): string | undefined {
  const { now } = world.time
  // Ending a task closes its asks, and a reopened task does not get them back.
  const endedAt = work.triedAt.accept && now
  const questions = [...work.questions].filter(
    ([, { isUnattended, dueAt, askedAt }]) => isUnattended && (dueAt ?? Infinity) > now && askedAt > endedAt,
  )
  const shown = work.living?.shown
  const waiting = [...questions.map(([word]) => word), ...(shown && shown.openedAt > endedAt ? [shown.dialog.ref] : [])]
  return waiting.find((word) => !closed.has(word) && !asks.some(({ text }) => wordsIn(text, 'qd').includes(word)))
}

/** The labels that the truth allows, where the task is not ended and has no ask. */
function activityLabels({ time }: World, work: Work): TaskView['label'][] {
  const agent = work.living
  if (!work.everStarted && !work.setupFailed && !work.triedAt.stop && !work.triedAt.accept) return ['queued']
  if (!agent) return work.finishedAt ? ['idle', 'session_closed'] : ['session_closed']
  if ((agent.isInTurn && !work.isPlain) || agent.phase !== 'running') return ['working']
  const silentFor = time.now - work.wroteAt
  if (silentFor < IDLE_AFTER_MS - SLACK_MS) return ['working']
  // A session that has just started counts as working, and Vigie may have heard late of its start or its last turn.
  return time.now - work.touchedAt > IDLE_AFTER_MS + SLACK_MS ? ['idle'] : ['idle', 'working']
}

/** Once a sweep has passed, each label is what the world's truth makes it, and each need is real. */
export const labels: MakeChecker = (world, fail) => {
  const closedByPerson = new Set<string>()
  const checkedAt = new Map<Work, number>()

  function problemWith(work: Work, { label }: TaskView, asks: AskView[]): string | null {
    if (work.isAbandoned !== (label === 'abandoned')) return `it is ${work.isAbandoned ? '' : 'not '}abandoned`
    if (work.isAbandoned) return null
    if (label === 'done') return work.triedAt.accept ? null : 'nobody has accepted or merged its work'
    if (isPlainlyDone(work)) return 'its result was accepted'
    if (asks.length > 0 !== (label === 'needs_you')) return `it has ${asks.length} open asks`
    for (const ask of asks.filter(({ id }) => !world.clicked.reopen.has(id))) {
      const why = whyNotNeeded(work, ask)
      if (why) return `${ask.id} is open though ${why}`
    }
    const need = unshownNeed(world, work, asks, closedByPerson)
    if (need) return `${need} waits for a person and has no ask`
    const allowed = activityLabels(world, work)
    return asks.length > 0 || allowed.includes(label) ? null : `it is ${allowed.join(' or ')}`
  }

  async function problems(works: Work[]): Promise<Map<Work, string>> {
    const [tasks, asks] = await Promise.all([
      request(world, 'GET /api/tasks', { ids: works.map(({ id }) => id).join() }),
      request(world, 'GET /api/asks'),
    ])
    const found = new Map<Work, string>()
    if (tasks.is !== 'ok' || asks.is !== 'ok') return found
    for (const task of tasks.result.items) {
      const work = world.work(task.id)
      if (!isSwept(world, work)) continue
      checkedAt.set(work, world.time.now)
      world.trace.count(`checked: label ${task.label}`)
      const problem = problemWith(
        work,
        task,
        asks.result.items.filter(({ taskId }) => taskId === task.id),
      )
      if (problem) found.set(work, `it shows ${task.label} (${task.why}), but ${problem}`)
    }
    return found
  }

  /** A task that nothing has touched is looked at ever more rarely. */
  function isDue(work: Work): boolean {
    const last = checkedAt.get(work) ?? 0
    return isSwept(world, work) && world.time.now - last > 3 * (last - work.touchedAt)
  }

  return {
    ask(_work, { id, text, ending }) {
      if (ending && world.clicked.close.has(id))
        for (const word of wordsIn(JSON.stringify(text), 'qd')) closedByPerson.add(word)
    },
    async audit() {
      const due = [...world.works.values()].filter(isDue)
      const suspects = due.length > 0 ? [...(await problems(due)).keys()] : []
      if (suspects.length === 0) return
      // A deadline of the server's own may have passed at this very moment.
      await world.time.sleep(SLACK_MS)
      for (const [work, problem] of await problems(suspects)) fail(work, problem)
    },
  }
}
