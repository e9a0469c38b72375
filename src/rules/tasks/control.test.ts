import { describe, expect, test } from 'vitest'
import {
  certifiedTask,
  DAY,
  HOUR,
  MINUTE,
  refusalOf,
  runningTask,
  type TaskWorld,
} from '../../../test/support/task-world.ts'
import { inWords } from '../text/words.ts'
import { changeControl, whoFollows } from './control.ts'
import { resumeTask } from './launch.ts'

const follows = ({ task, now, policy }: TaskWorld) => inWords(whoFollows(task, now, policy))
const give = (world: TaskWorld, to: 'human' | 'manager') => world.person((change) => changeControl(change, to))

test('only a person changes who has control', () => {
  const world = runningTask()
  expect(follows(world)).toBe('You have control')
  for (const act of [world.agent, world.server]) {
    expect(refusalOf(() => act((change) => changeControl(change, 'manager')))).toBe('control_is_a_persons')
  }
})

test('a change of control starts no turn, and only the last is left for the agent', () => {
  const world = runningTask()
  give(world, 'manager')
  give(world, 'human')
  expect(world.send()).toBeNull()
  expect(world.messages()).toMatchObject([
    { status: 'withdrawn' },
    { status: 'waiting', wakes: false, text: expect.stringContaining('wait for no manager') },
  ])
})

test('the manager stands back until 15 minutes after the last typed message, and keeps control', () => {
  const world = runningTask()
  give(world, 'manager')
  world.type('Use tabs')
  world.pass(10 * MINUTE)
  world.see({ type: 'typing', at: world.now })
  world.ask()
  world.pass(15 * MINUTE - 1)
  expect([follows(world), world.task.control]).toEqual(['Manager standing back', 'manager'])
  expect([world.openKinds(), world.deadlineAt]).toEqual([['question'], world.now + 1])
  world.pass(1)
  expect(follows(world)).not.toBe('Manager standing back')
})

describe('the ask about an agent left waiting', () => {
  test('comes after 30 minutes, and closes when the agent works', () => {
    const world = runningTask()
    world.turn(false)
    world.pass(30 * MINUTE - 1)
    expect(world.openKinds()).toEqual([])
    world.pass(1)
    const ask = world.open('control')
    world.turn(true)
    expect(world.latest(ask).ending?.why.code).toBe('ended_agent_working')
  })

  test('comes once for each idle spell', () => {
    const world = runningTask()
    world.pass(HOUR)
    world.close(world.open('control'))
    world.pass(DAY)
    expect(world.asks()).toHaveLength(1)
    world.turn(true)
    world.turn(false)
    world.pass(HOUR)
    expect(world.openKinds()).toEqual(['control'])
  })

  test('takes a reply for the agent', () => {
    const world = runningTask()
    world.pass(HOUR)
    world.answer(world.open('control'), 'Carry on')
    expect(world.messages()).toMatchObject([{ text: 'Carry on', sender: { kind: 'person' } }])
  })

  test('does not come under the manager, after a finish, or beside another ask', () => {
    const [managed, finished, asking] = [runningTask(), certifiedTask(), runningTask()]
    give(managed, 'manager')
    finished.close(finished.open('merge'))
    finished.close(finished.open('review'))
    asking.ask()
    for (const world of [managed, finished, asking]) world.pass(DAY)
    expect([managed, finished, asking].map((world) => world.openKinds())).toEqual([[], [], ['question']])
  })

  test.each<[string, (world: TaskWorld) => unknown]>([
    ['an answer', (world) => world.answer(world.open('question'), 'Red')],
    ['a closing', (world) => world.close(world.open('question'))],
  ])('does not take the place of an old question right after %s', (_, act) => {
    const world = runningTask()
    world.ask()
    world.pass(3 * HOUR)
    act(world)
    world.pass(29 * MINUTE)
    expect(world.openKinds()).toEqual([])
    world.pass(MINUTE)
    expect(world.openKinds()).toEqual(['control'])
  })

  test('does not greet a session that was just resumed', () => {
    const world = runningTask()
    world.turn(false)
    world.exit(null)
    world.pass(DAY)
    world.person(resumeTask)
    world.boot()
    expect(world.openKinds()).toEqual([])
  })
})
