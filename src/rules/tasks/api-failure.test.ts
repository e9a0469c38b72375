import { expect, test } from 'vitest'
import { DAY, HOUR, runningTask, type TaskWorld } from '../../../test/support/task-world.ts'
import { abandonTask } from './ending.ts'
import { stopSession } from './session.ts'

function fail(world: TaskWorld, resetsInMs: number | null) {
  world.turn(true)
  const resetsAt = resetsInMs === null ? null : world.now + resetsInMs
  world.see({ type: 'api_failure', at: world.now, message: 'Overloaded', resetsAt })
  world.turn(false)
  return world
}

const optedIn = () => runningTask({ policy: { resumeAtReset: true } })

test('a failure that ends a turn is one blocked ask, which closes when a turn begins', () => {
  const world = fail(runningTask(), null)
  world.see({ type: 'api_failure', at: world.now, message: 'Overloaded', resetsAt: null })
  expect([world.why(), world.asks().length]).toEqual(['Its model failed: Overloaded', 1])
  world.turn(true)
  expect(world.asks()[0].ending?.why.code).toBe('ended_agent_working')
})

test('Retry nudges the agent, unless it has gone on by itself', () => {
  const world = fail(runningTask(), null)
  world.answer(world.open('blocked'), 'retry')
  expect(world.messages()).toMatchObject([{ purpose: 'nudge', status: 'waiting', sender: { kind: 'server' } }])
  world.turn(true)
  expect(world.messages()).toMatchObject([{ status: 'withdrawn', why: 'withdrawn_agent_working' }])
})

test('a usage limit names its reset, and nothing is resumed unless opted in', () => {
  const world = fail(runningTask(), HOUR)
  expect(world.open('blocked').title).toMatchObject({
    code: 'ask_usage_limit',
    params: { resetsAt: expect.any(Number) },
  })
  world.pass(DAY)
  expect(world.messages()).toEqual([])
})

test('opted in, it resumes at the reset, and not again until some work is done', () => {
  const world = fail(optedIn(), HOUR)
  world.pass(HOUR - 2000)
  expect(world.messages()).toEqual([])
  world.pass(2000)
  world.deliver()
  fail(world, HOUR).pass(DAY)
  expect(world.messages()).toHaveLength(1)
  world.milestone()
  fail(world, HOUR).pass(DAY)
  expect(world.messages()).toHaveLength(2)
})

test('a reset that passed while the server was down gives one resume', () => {
  const world = fail(optedIn(), HOUR)
  world.now += DAY
  world.server(() => undefined)
  world.server(() => undefined)
  expect(world.messages()).toMatchObject([{ purpose: 'nudge' }])
})

test.each<[string, (world: TaskWorld) => unknown]>([
  ['is being stopped', (world) => world.person(stopSession)],
  ['was abandoned', (world) => world.person(abandonTask)],
  ['has opted out since', (world) => Object.assign(world.policy, { resumeAtReset: false })],
])('there is no resume for a task that %s', (_, happen) => {
  const world = fail(optedIn(), HOUR)
  happen(world)
  world.pass(2 * HOUR)
  expect(world.messages()).toEqual([])
})
