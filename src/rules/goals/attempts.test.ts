import { describe, expect, test } from 'vitest'
import { goalTask } from '../../../test/support/goal-world.ts'
import { evidence, MINUTE, refusalOf, type TaskWorld } from '../../../test/support/task-world.ts'
import { amendTask } from '../amendments/amendments.ts'
import { claimPr } from '../prs/linking.ts'
import { launchFailed, resumeTask, startTask, waitsOnlyForSlot } from '../tasks/launch.ts'
import { acceptTask } from '../tasks/person.ts'
import { stopSession } from '../tasks/session.ts'
import { verbatim } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import { isLost } from '../workspace/workspace.ts'
import { integrationFailed, taskIntegrated } from './integration.ts'
import { failuresToInherit, heirsOf, inheritFailures } from './replacing.ts'
import { releaseTask, removeTask, restartTask, tellTask } from './steering.ts'

const AS_IT_IS = { prompt: null, note: null, afresh: false }

function requeue(world: TaskWorld, how: object = {}, attempt = world.task.attempt, autoRun = true) {
  return world.server((change) => restartTask(change, attempt, { ...AS_IT_IS, ...how }, { autoRun }))
}

function start(world: TaskWorld) {
  world.server(startTask)
  world.boot()
}

function certified(world = goalTask()) {
  world.finish()
  world.judge()
  return world
}

function failApi(world: TaskWorld) {
  world.turn(true)
  world.see({ type: 'api_failure', at: world.now, message: 'Overloaded', resetsAt: null })
}

function failIntegration(world: TaskWorld) {
  certified(world).server((change) => integrationFailed(change, 'c1', verbatim('It conflicts')))
}

function refuseThrice(world: TaskWorld) {
  for (let times = 0; times < 3; times++) {
    world.finish()
    world.judge(evidence({ dirty: ['notes'] }))
  }
}

describe('a certified task', () => {
  test('gets no PR and no ask, and is done once that commit is integrated', () => {
    const world = goalTask()
    world.agent((change) => claimPr(change, 'https://github.com/acme/app/pull/1', true))
    expect(certified(world).task).toMatchObject({ prs: [], claimedPrs: [], asks: [], goal: { integrating: true } })
    world.server((change) => taskIntegrated(change, 'c0'))
    expect(world.label()).toBe('working')
    world.server((change) => taskIntegrated(change, 'c1'))
    expect([world.label(), world.why()]).toEqual(['done', 'Integrated into the goal (c1)'])
  })

  test('with no commit is done on its certificate', () => {
    const world = goalTask()
    world.finish()
    world.judge(evidence({ commits: [] }, { files: [{ name: 'report.md', state: 'intact' }] }))
    expect([world.label(), world.asks()]).toEqual(['done', []])
  })

  test('that commits again is neither integrated nor failed at its earlier commit', () => {
    const world = certified()
    world.turn(true)
    world.commit('c2')
    world.server((change) => integrationFailed(change, 'c1', verbatim('It conflicts')))
    expect(world.task.goal).toMatchObject({ integrating: false, failures: 0 })
  })

  test('goes to review once its goal has ended', () => {
    const world = goalTask()
    world.server(({ unit }) => Object.assign(unit.goal, { hold: 'ended' }))
    expect(certified(world).openKinds()).toEqual(['review'])
  })
})

test('a person’s acceptance waits for the integration too', () => {
  const world = goalTask()
  world.person(acceptTask)
  expect(world.task.ending).toBeNull()
  world.server((change) => taskIntegrated(change, 'c7'))
  expect([world.label(), world.why()]).toEqual(['done', 'Integrated into the goal (c7), unverified'])
})

describe.each([
  ['session', (world: TaskWorld) => world.exit(1)],
  ['api_failure', failApi],
  ['refused', refuseThrice],
  ['integration', failIntegration],
])('an attempt that fails by %s', (cause, fail) => {
  function next(world: TaskWorld) {
    requeue(world)
    if (waitsOnlyForSlot(world.task)) start(world)
    world.deliver()
  }

  test('counts once, and is requeued once', () => {
    const world = goalTask()
    fail(world)
    world.pass(1000)
    world.server(() => undefined)
    expect(world.task.goal).toMatchObject({ failures: 1, stop: { cause, attempt: 1 } })
    next(world)
    expect(requeue(world, {}, 1)).toBe(false)
    expect(world.task).toMatchObject({ attempt: 2, asks: [], session: { phase: 'running' }, goal: { stop: null } })
    expect(world.messages().filter(({ text }) => text.startsWith('Your last attempt stopped'))).toHaveLength(1)
  })

  const timesTold = (world: TaskWorld) =>
    world.announced.filter(({ kind }) => kind === 'blocked').length + Number(isLost(world.task))

  test('reaches a person only if the manager has left it for ten minutes, or cannot act', () => {
    const [mended, left, paused] = [goalTask(), goalTask(), goalTask()]
    const unmanaged = goalTask({ policy: { manager: 'off' } })
    const worlds = [mended, left, paused, unmanaged]
    for (const world of worlds) fail(world)
    left.pass(10 * MINUTE - 1)
    expect(worlds.map(timesTold)).toEqual([0, 0, 0, 1])
    next(mended)
    mended.pass(10 * MINUTE)
    left.pass(1)
    paused.server(({ unit }) => Object.assign(unit.goal, { hold: 'paused' }))
    expect(worlds.map(timesTold)).toEqual([0, 1, 1, 1])
  })

  test('waits to be run again where tasks do not start by themselves', () => {
    const world = goalTask()
    fail(world)
    requeue(world, {}, 1, false)
    if (world.task.session.stopping) world.exit(null)
    expect([world.label(), waitsOnlyForSlot(world.task)]).toEqual(['queued', false])
    world.person(releaseTask)
    expect(waitsOnlyForSlot(world.task)).toBe(true)
  })

  test('three times stops the task with one ask, which only a person gets past', () => {
    const world = goalTask()
    for (const isLast of [false, false, true]) {
      fail(world)
      if (!isLast) next(world)
    }
    expect(world.task.session.phase === 'closed' || world.effects.includes('stop')).toBe(true)
    world.exit(null)
    expect(world.openAsks().map(({ title }) => inWords(title))).toEqual(['3 attempts have failed'])
    expect(world.task.session.closing.lost).toBe(false)
    expect(refusalOf(() => requeue(world))).toBe('goal_attempts_spent')
    expect(refusalOf(() => world.server((change) => removeTask(change, 'Again')))).toBe('goal_attempts_spent')
    world.answer(world.open('blocked'), 'Try the other library')
    start(world)
    expect(world.task).toMatchObject({ attempt: 4, asks: [], goal: { failures: 0, stop: null } })
    expect(world.messages().at(-1).text).toContain('Try the other library')
  })
})

test('a failed launch is a failed attempt, with its output', () => {
  const world = goalTask()
  world.exit(1)
  requeue(world)
  world.server(startTask)
  world.server((change) => launchFailed(change, change.unit.session.run, verbatim('setup failed'), 'no network'))
  expect(world.task.goal).toMatchObject({ failures: 2, stop: { cause: 'launch' } })
  expect(inWords(world.task.goal.stop.why)).toContain('no network')
})

test('a session that a person ended is no failure, and only they resume it', () => {
  const world = goalTask()
  failApi(world)
  world.person(stopSession)
  world.exit(null)
  expect(world.task.goal).toMatchObject({ failures: 1, stop: { cause: 'person' } })
  expect(refusalOf(() => requeue(world))).toBe('goal_stopped_by_person')
  expect(refusalOf(() => world.server((change) => removeTask(change, 'Again')))).toBe('goal_stopped_by_person')
  world.person(resumeTask)
  expect(world.task.goal.stop).toBeNull()
})

test('a failure after a person’s own retry counts, even if no turn was seen between the two', () => {
  const world = goalTask()
  failApi(world)
  world.answer(world.open('blocked'), 'retry')
  world.pass(1000)
  world.see({ type: 'api_failure', at: world.now, message: 'Overloaded', resetsAt: null })
  expect(world.task.goal).toMatchObject({ failures: 2, stop: { attempt: 2 } })
})

test('with no manager, a failed integration asks a person', () => {
  const world = goalTask({ policy: { manager: 'off' } })
  failIntegration(world)
  expect(world.task.certificate).toBeNull()
  world.answer(world.open('blocked'), 'retry')
  expect(world.messages().at(-1).text).toContain('It conflicts')
})

test('a retry ends the session, and starts a new conversation with the amendments that stand', () => {
  const world = goalTask()
  world.see({ type: 'conversation', id: 'first', transcript: '/first' })
  world.person((change) => amendTask(change, 'In French', null))
  world.deliver()
  failApi(world)
  requeue(world, { prompt: 'Greet politely' })
  expect(world.effects).toContain('stop')
  world.exit(null)
  expect(world.task).toMatchObject({
    conversation: null,
    status: { label: 'queued' },
    goal: { failures: 1, stop: null },
  })
  expect(inWords(world.task.messages[0].body)).toMatch(/^Greet politely\n\nAmendment 1.*In French$/s)
})

test('a requeued task waits while its goal is paused', () => {
  const world = goalTask()
  world.exit(1)
  requeue(world)
  world.server(({ unit }) => Object.assign(unit.goal, { hold: 'paused' }))
  expect([waitsOnlyForSlot(world.task), world.why()]).toEqual([false, 'Waits for its goal to resume'])
})

test('only a waiting, failed or integrated task is removed, and only a running one told', () => {
  const remove = (world: TaskWorld) => refusalOf(() => world.server((change) => removeTask(change, 'Not needed')))
  const tell = (world: TaskWorld) => refusalOf(() => world.server((change) => tellTask(change, verbatim('Hurry'))))
  const [running, finished, failed] = [goalTask(), certified(), goalTask()]
  failApi(failed)
  expect([running, finished, failed].map(tell)).toEqual([null, 'goal_task_not_running', 'goal_task_not_running'])
  expect([running, finished, failed].map(remove)).toEqual(['goal_remove_running', 'goal_remove_finished', null])
  expect([failed.label(), failed.task.session.stopping]).toEqual(['abandoned', true])
  finished.server((change) => taskIntegrated(change, 'c1'))
  expect([remove(finished), finished.label(), finished.task.goal.removed]).toEqual([null, 'done', true])
})

test('a removed task’s failures pass to what was enqueued since, and to what is enqueued until a task is done', () => {
  const [first, heir, sibling] = [goalTask(), goalTask(), goalTask()]
  first.pass(MINUTE)
  failApi(first)
  requeue(first)
  failApi(first)
  const later = { ...heir.task, id: 'later', createdAt: first.now }
  const own = { ...later, id: 'own', goal: { ...later.goal, key: null } }
  expect(heirsOf(first.task, [first.task, { ...sibling.task, id: 'earlier' }, later, own])).toEqual([later])

  heir.exit(1)
  heir.server((change) => inheritFailures(change, first.task))
  expect(heir.openAsks().map(({ title }) => inWords(title))).toEqual([expect.stringMatching(/^3 attempts.*replaces/)])
  expect(refusalOf(() => requeue(heir))).toBe('goal_attempts_spent')
  heir.answer(heir.open('blocked'), 'Try the other library')
  expect(heir.task.goal).toMatchObject({ failures: 0, inherited: 0 })

  expect(failuresToInherit([first.task])).toBe(0)
  first.server((change) => removeTask(change, 'Start over'))
  expect(failuresToInherit([first.task, sibling.task])).toBe(2)
  sibling.pass(2 * MINUTE)
  certified(sibling).server((change) => taskIntegrated(change, 'c1'))
  expect(failuresToInherit([first.task, sibling.task])).toBe(0)
})
