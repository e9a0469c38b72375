import { describe, expect, test } from 'vitest'
import {
  COMMAND_AGENT,
  dialogs,
  doneTask,
  evidence,
  HOUR,
  MINUTE,
  runningTask,
  type TaskWorld,
} from '../../../test/support/task-world.ts'
import { withdrawMessage } from '../messages/queue.ts'
import { outputWritten } from './agent-facts.ts'
import { acceptTask } from './person.ts'

function spokenTo(world = doneTask()) {
  world.pass(HOUR)
  world.tell('Why that name?')
  world.deliver()
  world.turn(true)
  return world
}

test('a milestone reopens a done task, until the agent finishes again', () => {
  const world = doneTask()
  world.milestone()
  world.pass(20 * MINUTE)
  expect(world.task).toMatchObject({ ending: null, certificate: null, status: { label: 'idle' } })
  world.finish()
  world.judge(evidence({ commits: [], merged: true }))
  expect(world.label()).toBe('done')
})

test('mere activity does not, nor a message typed before the end and read late', () => {
  const world = doneTask()
  world.see({ type: 'typed', at: world.now - 1, text: 'Nearly there?' })
  world.turn(true)
  expect(world.label()).toBe('done')
})

describe('a done task that a person has spoken to', () => {
  test('goes back to done, as it was, 15 minutes after their last word', () => {
    const world = spokenTo()
    world.turn(false)
    world.pass(10 * MINUTE)
    expect([world.label(), world.why()]).toEqual(['idle', 'Reopened by a message; it goes back to done by itself'])
    world.type('Thanks')
    world.turn(true)
    world.turn(false)
    world.pass(14 * MINUTE)
    expect(world.label()).toBe('idle')
    world.pass(MINUTE)
    expect([world.label(), world.why()]).toEqual(['done', 'Merged into main as m1'])
  })

  test('waits for the agent’s reply', () => {
    const world = doneTask()
    world.tell('Why that name?')
    world.pass(HOUR)
    world.deliver()
    expect(world.label()).not.toBe('done')
    world.turn(true)
    world.pass(HOUR)
    expect(world.label()).toBe('working')
    world.turn(false)
    expect(world.label()).toBe('done')
  })

  test('waits for an agent with no turns to fall quiet', () => {
    const world = doneTask({ traits: COMMAND_AGENT })
    world.tell('Look again')
    world.deliver()
    for (let minute = 0; minute < 20; minute++) {
      world.pass(MINUTE)
      world.server((change) => outputWritten(change, 'terminal', world.now))
    }
    expect(world.label()).toBe('working')
    world.pass(3 * MINUTE)
    expect(world.label()).toBe('done')
  })

  test('does not take an API failure for a reply', () => {
    const world = spokenTo()
    world.see({ type: 'api_failure', at: world.now, message: 'Overloaded', resetsAt: null })
    world.turn(false)
    world.pass(HOUR)
    expect(world.openKinds()).toEqual(['blocked'])
  })

  test('goes back to done if the message is withdrawn', () => {
    const world = doneTask()
    world.pass(HOUR)
    const { id } = world.tell('Wrong task')
    world.person((change) => withdrawMessage(change, id))
    world.pass(15 * MINUTE)
    expect(world.label()).toBe('done')
  })

  test.each<[string, (world: TaskWorld) => unknown]>([
    ['a milestone', (world) => world.milestone()],
    ['a question', (world) => world.answer(world.ask(), 'Red')],
    ['a plan', (world) => [world.show(dialogs.plan()), world.dialogEnds('plan')]],
    ['a new commit', (world) => world.commit('c2')],
  ])('stays open after %s', (_, happen) => {
    const world = spokenTo()
    happen(world)
    world.deliver()
    world.turn(false)
    world.pass(HOUR)
    expect(world.task).toMatchObject({ ending: null, accepted: null })
  })

  test('has a new commit certified by itself, and offered as a second PR', () => {
    const world = spokenTo()
    world.commit('c2')
    world.turn(false)
    world.judge(evidence({ head: 'c2' }))
    expect(world.task.prs.map(({ state }) => state)).toEqual(['merged', 'open'])
  })

  test('is certified when its agent commits and finishes, though it was first accepted unfinished', () => {
    const world = runningTask()
    world.person(acceptTask)
    spokenTo(world).commit('c1')
    world.finish()
    world.commit('c2')
    world.turn(false)
    expect(world.task.certifying).toBe(true)
  })

  test('does not take a commit from before its acceptance for a new one', () => {
    const world = runningTask()
    world.finish()
    world.judge(evidence({ head: 'c1', dirty: ['a.ts'] }))
    world.person(acceptTask)
    spokenTo(world).commit('c2')
    world.turn(false)
    world.pass(15 * MINUTE)
    expect(world.label()).toBe('done')
  })
})
