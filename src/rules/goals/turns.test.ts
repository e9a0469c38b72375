import { describe, expect, test } from 'vitest'
import { goalTask, goalWorld } from '../../../test/support/goal-world.ts'
import { MINUTE, refusalOf, START } from '../../../test/support/task-world.ts'
import type { Step } from '../facts.ts'
import { askAboutUnit } from '../following/questions.ts'
import { askToConfirm } from './asks.ts'
import { addNote, taskChanged } from './events.ts'
import { controlGoal } from './lifecycle.ts'
import type { GoalTask } from './membership.ts'
import { beginTurn, endTurn, isPatrolEntry, type TurnOutcome } from './turns.ts'

type World = ReturnType<typeof goalWorld>

/** Returns null if no model was called. */
function turn(world: World, tasks: object[] = [], outcome: Partial<TurnOutcome> = {}, meanwhile = () => {}) {
  const agenda = world.server((change) => beginTurn(change, tasks as GoalTask[]))
  meanwhile()
  world.manager((change) =>
    endTurn(
      change,
      agenda,
      { result: 'done', words: null, hasActed: false, tokens: 0, ...outcome },
      tasks as GoalTask[],
    ),
  )
  return (
    agenda && { events: agenda.events.map(({ number }) => number), overdue: agenda.overdue?.map(({ code }) => code) }
  )
}

function handled(setup?: Parameters<typeof goalWorld>[0]) {
  const world = goalWorld(setup)
  turn(world)
  return world
}

const note = (world: World) => world.person((change) => addNote(change, 'Hurry', 'person'))
const ask = (world: World) => world.manager((change) => askAboutUnit(change, { question: 'Which tone?', choices: [] }))

describe('events', () => {
  test('one that comes during a turn waits for the next', () => {
    const world = goalWorld()
    expect(turn(world, [], {}, () => note(world)).events).toEqual([1])
    expect(world.effects).toContain('goal_turn')
    expect([turn(world).events, turn(world)]).toEqual([[2], null])
  })

  test('those of a failed turn wait for the patrol, and no later one overtakes them', () => {
    const world = goalWorld()
    turn(world, [], { result: 'failed' })
    expect([world.effects, turn(world)]).toEqual([[], null])
    world.pass(15 * MINUTE)
    expect(turn(world, [], { result: 'failed' })).toEqual({
      events: [1],
      overdue: ['goal_overdue_event', 'goal_overdue_idle'],
    })
    note(world)
    expect(turn(world).events).toEqual([1, 2])
  })

  test('an answer is remembered, and reaches the manager as the person’s words', () => {
    const world = handled()
    ask(world)
    world.answer('Warm')
    expect(world.goal).toMatchObject({ answers: [{ answer: 'Warm' }], events: [{ said: 'Warm' }] })
  })
})

describe('a patrol', () => {
  const steps = (...list: [string, Step['status']][]) =>
    ({ type: 'steps', steps: list.map(([text, status]) => ({ text, status })) }) as const

  test('comes an interval after the creation, then after the end of the last, even a failed one', () => {
    const world = handled()
    expect(world.deadlineAt).toBe(START + 15 * MINUTE)
    world.pass(15 * MINUTE)
    turn(world, [], { result: 'failed' }, () => world.pass(2 * MINUTE))
    expect([world.deadlineAt, world.effects]).toEqual([START + 32 * MINUTE, []])
    expect([isPatrolEntry(world.journal.at(-1).text), world.goal.workedAt]).toEqual([true, START])
  })

  test('calls no model while a step is recent, or a person is being asked', () => {
    const [world, task] = [handled(), goalTask()]
    task.pass(10 * MINUTE)
    task.see(steps(['Read', 'active']))
    world.pass(15 * MINUTE)
    expect([turn(world, [task.task]), world.deadlineAt]).toEqual([null, START + 30 * MINUTE])
    world.pass(15 * MINUTE)
    expect(turn(world, [task.task]).overdue).toEqual(['goal_overdue_step'])
    ask(world)
    world.pass(15 * MINUTE)
    expect(turn(world)).toBeNull()
  })

  function patrols(world: World, count: number, tasks: object[] = []) {
    return Array.from({ length: count }, () => {
      world.pass(15 * MINUTE)
      return turn(world, tasks) !== null
    })
  }

  test('tells the manager once of tasks that only wait to start, and again when they change', () => {
    const [world, { task }] = [handled(), goalTask()]
    const waiting = { ...task, session: { ...task.session, phase: 'queued' } }
    expect(patrols(world, 4, [waiting])).toEqual([true, false, false, false])
    expect([patrols(world, 2, [{ ...waiting, attempt: 2 }]), world.openAsks()]).toEqual([[true, false], []])
  })

  test('asks a person once three have left the goal at a standstill', () => {
    const world = handled()
    expect(patrols(world, 4)).toEqual([true, true, true, false])
    world.answer('Start with the form')
    expect(world.goal.events).toMatchObject([{ said: 'Start with the form' }])
    patrols(world, 3)
    expect(world.openAsks()).toMatchObject([{ ref: 'stalled' }])
    world.server((change) => taskChanged(change, null, goalTask().task))
    expect(world.openAsks()).toEqual([])
  })

  test('knows since when a step runs, how many times it began, and when the others finished', () => {
    const task = goalTask()
    for (const declared of [
      steps(['Write', 'active'], ['Test', 'pending']),
      steps(['Write', 'done'], ['Test', 'active']),
      steps(['Write', 'active'], ['Test', 'done']),
      steps(['Write', 'active'], ['Test', 'done']),
    ]) {
      task.pass(MINUTE)
      task.see(declared)
    }
    expect(task.task.goal).toMatchObject({
      startedAt: START,
      steps: [
        { since: START + 3 * MINUTE, times: 2, finishedAt: null },
        { since: null, times: 1, finishedAt: START + 3 * MINUTE },
      ],
    })
  })

  test('leaves a paused goal alone', () => {
    const world = handled()
    world.person((change) => controlGoal(change, 'pause'))
    expect(world.deadlineAt).toBeNull()
    world.pass(60 * MINUTE)
    world.person((change) => controlGoal(change, 'resume'))
    expect(turn(world).overdue).toEqual(['goal_overdue_idle'])
  })
})

test('past its budget it takes no turn and asks once, and a closed ask comes back on resume', () => {
  const world = goalWorld({ policy: { goalTokenBudget: 100 } })
  turn(world, [], { tokens: 250 }, () => note(world))
  expect([turn(world), world.openAsks().length]).toEqual([null, 1])
  world.answer(null)
  expect([turn(world), world.openAsks()]).toEqual([null, []])
  world.person((change) => controlGoal(change, 'resume'))
  world.answer('continue')
  expect([turn(world).events, world.openAsks()]).toEqual([[2], []])
})

test('the manager can only ask for an abort, which a person’s approval makes, with its reason', () => {
  const world = handled()
  expect(refusalOf(() => world.manager((change) => controlGoal(change, 'abort', 'Why not')))).toBe('goal_is_a_persons')
  expect(refusalOf(() => world.manager((change) => askToConfirm(change, 'abort', ' ')))).toBe('goal_abort_needs_reason')
  world.manager((change) => askToConfirm(change, 'abort', 'Too late'))
  world.answer('deny')
  expect(world.goal.execution).toBe('active')
  world.manager((change) => askToConfirm(change, 'abort', 'Too late'))
  ask(world)
  world.answer('approve')
  expect(world.goal).toMatchObject({
    execution: 'aborted',
    asks: [],
    ending: { why: { params: { reason: 'Too late' } } },
  })
  expect(refusalOf(() => world.person((change) => controlGoal(change, 'resume')))).toBe('goal_aborted')
})
