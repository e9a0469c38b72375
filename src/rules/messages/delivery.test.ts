import { describe, expect, test } from 'vitest'
import {
  COMMAND_AGENT,
  dialogs,
  doneTask,
  HOUR,
  queuedTask,
  refusalOf,
  runningTask,
  SECOND,
  type TaskWorld,
} from '../../../test/support/task-world.ts'
import { changeControl } from '../tasks/control.ts'
import { abandonTask } from '../tasks/ending.ts'
import { resumeTask, startTask } from '../tasks/launch.ts'
import { acceptTask } from '../tasks/person.ts'
import { transcriptFailed } from '../tasks/transcript-health.ts'
import { text } from '../text/text.ts'
import { beginSend, failCutSends, giveUpOnProof, holdBack } from './delivery.ts'
import { retryMessage, withdrawMessage } from './queue.ts'

const states = (world: TaskWorld) => world.messages().map(({ status, why }) => why ?? status)

function unproven(world = runningTask()) {
  const { id } = world.tell('Hello')
  world.send()
  world.pass(30 * SECOND)
  world.server(giveUpOnProof)
  return { world, id }
}

test('messages go one at a time, in order, and are delivered at the time that the transcript gives', () => {
  const world = runningTask()
  const [first, second] = [world.tell('One'), world.tell('Two')]
  expect([world.send(), world.send()]).toEqual([first.id, null])
  expect(states(world)).toEqual(['waits_proof', 'waits_behind_another'])
  world.pass(9 * SECOND)
  world.see({ type: 'message_arrived', id: first.id, at: world.now - 4 * SECOND })
  expect(world.messages()[0]).toMatchObject({ status: 'delivered', statusAt: world.now - 4 * SECOND })
  expect(world.send()).toBe(second.id)
})

test('with no transcript the best is sent', () => {
  const world = runningTask({ traits: COMMAND_AGENT })
  world.tell('Hello')
  world.send()
  expect(states(world)).toEqual(['sent'])
})

test('a waiting message always says what it waits for now', () => {
  const world = queuedTask()
  const { id } = world.tell('Hello')
  const steps: [() => unknown, string][] = [
    [() => world.server(startTask), 'waits_session_start'],
    [() => world.boot(), 'waits_its_turn'],
    [() => world.server((change) => holdBack(change, id, text('waits_draft'))), 'waits_draft'],
    [() => world.show(dialogs.permission()), 'waits_dialog'],
    [() => world.exit(null), 'waits_session_closed'],
    [() => world.person(resumeTask), 'waits_session_start'],
  ]
  for (const [step, why] of steps) {
    step()
    expect(states(world)).toEqual([why])
  }
})

test('nothing is sent while a dialog is open', () => {
  const world = runningTask()
  world.show(dialogs.permission())
  const { id } = world.tell('Hello')
  expect(world.send()).toBeNull()
  world.dialogEnds('permission')
  expect([world.effects, world.send()]).toEqual([['deliver'], id])
})

describe('a message that never shows in the transcript', () => {
  test('fails rather than being sent again, until a person retries it', () => {
    const { world, id } = unproven()
    expect([states(world), world.send()]).toEqual([['failed_no_proof'], null])
    world.person((change) => retryMessage(change, id))
    expect(world.send()).toBe(id)
  })

  test('is delivered after all if it turns up late', () => {
    const { world, id } = unproven()
    world.see({ type: 'message_arrived', id, at: world.now })
    expect(states(world)).toEqual(['delivered'])
  })

  test('is only unproven when the transcript cannot be read', () => {
    const world = runningTask()
    world.see({ type: 'conversation', id: 'one', transcript: '/one.jsonl' })
    world.server((change) => transcriptFailed(change, 'EACCES', false))
    expect(unproven(world).world.messages()[0].status).toBe('sent')
  })

  test('has no time limit in the agent’s own queue, while the turn lasts', () => {
    const world = runningTask()
    world.turn(true)
    const { id } = world.tell('Hello')
    world.send()
    world.see({ type: 'message_queued', id })
    world.pass(HOUR)
    world.turn(false)
    world.server(giveUpOnProof)
    expect(states(world)).toEqual(['waits_in_agent_queue'])
  })

  test('reopens a done task when it is retried, and is not sent to an abandoned one', () => {
    const [done, abandoned] = [unproven(), unproven()]
    done.world.person(acceptTask)
    done.world.person((change) => retryMessage(change, done.id))
    expect([done.world.task.ending, done.world.send()]).toEqual([null, done.id])
    abandoned.world.person(abandonTask)
    expect(refusalOf(() => abandoned.world.person((change) => retryMessage(change, abandoned.id)))).toBe(
      'task_abandoned',
    )
  })
})

describe('a send cut by a crash', () => {
  test('is repeated once the transcript shows that it never arrived', () => {
    const world = runningTask()
    const { id } = world.tell('Hello')
    world.server((change) => beginSend(change, id))
    world.server(failCutSends)
    expect(world.send()).toBeNull()
    world.pass(30 * SECOND)
    world.server(giveUpOnProof)
    expect([states(world), world.send()]).toEqual([['waits_its_turn'], id])
  })

  test('fails where there is no transcript to look in', () => {
    const world = runningTask({ traits: COMMAND_AGENT })
    const { id } = world.tell('Hello')
    world.server((change) => beginSend(change, id))
    world.server(failCutSends)
    expect([states(world), world.send()]).toEqual([['failed_cut'], null])
  })
})

describe('withdrawing', () => {
  test('is possible until the message leaves, and then nothing is sent', () => {
    const world = runningTask()
    const [gone, kept] = [world.tell('One'), world.tell('Two')]
    world.send()
    const withdraw = ({ id }: { id: string }) => refusalOf(() => world.person((change) => withdrawMessage(change, id)))
    expect([gone, kept, kept].map(withdraw)).toEqual(['message_on_its_way', null, 'message_settled'])
    expect(world.server((change) => beginSend(change, kept.id))).toBe(false)
  })

  test('is what becomes of a nudge when a person steps in', () => {
    const world = runningTask()
    world.turn(true)
    world.exit(null)
    world.person(resumeTask)
    world.boot()
    world.type('I will take it from here')
    expect(states(world)).toEqual(['withdrawn_person_stepped_in'])
  })

  test.each([
    [abandonTask, 'ended_task_abandoned'],
    [acceptTask, 'ended_task_done'],
  ])('is what becomes of every message when the task ends, even one that comes back untaken: %#', (end, why) => {
    const world = runningTask()
    world.tell('One')
    world.tell('Two')
    world.send()
    world.person(end)
    expect(states(world)).toEqual(['waits_proof', why])
    world.exit(null)
    expect(states(world)).toEqual([why, why])
  })
})

test('a note that a closed session had not taken waits for a turn again', () => {
  const world = runningTask()
  world.person((change) => changeControl(change, 'manager'))
  world.server((change) => beginSend(change, world.messages()[0].id))
  world.exit(null)
  expect(states(world)).toEqual(['waits_next_turn'])
})

test('a merge is announced with its commit, and starts no turn on a finished task', () => {
  const world = doneTask()
  expect(world.messages().at(-1)).toMatchObject({ text: 'Your branch was merged into main as m1.', status: 'waiting' })
  expect(world.send()).toBeNull()
})
