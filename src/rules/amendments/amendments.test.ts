import { expect, test } from 'vitest'
import {
  COMMAND_AGENT,
  certifiedTask,
  doneTask,
  evidence,
  refusalOf,
  runningTask,
  SECOND,
  type TaskWorld,
} from '../../../test/support/task-world.ts'
import { withdrawMessage } from '../messages/queue.ts'
import { resumeTask } from '../tasks/launch.ts'
import { requestChanges } from '../tasks/person.ts'
import { inWords } from '../text/words.ts'
import { amendTask } from './amendments.ts'
import { checkpointCommitRead, startingPoint } from './checkpoints.ts'

const amend = (world: TaskWorld, words: string, seen: number[] | null = null) =>
  world.person((change) => amendTask(change, words, seen))
const statuses = (world: TaskWorld) => world.task.amendments.map(({ status }) => status)
const failed = (world: TaskWorld) =>
  world.task.certificate?.checks.filter(({ result }) => result === 'failed').map(({ name }) => name)

test('an amendment is pending, then claimed by the attempt, then applied once the transcript holds it', () => {
  const world = runningTask()
  const { messageId } = amend(world, 'Use tabs')
  expect(statuses(world)).toEqual(['pending'])
  world.send()
  expect(world.task.amendments).toMatchObject([{ number: 1, status: 'claimed', attempt: 1 }])
  world.see({ type: 'message_arrived', id: messageId, at: world.now })
  expect(statuses(world)).toEqual(['applied'])
})

test('a newer one supersedes only those still pending, and only those that the person was shown', () => {
  const world = runningTask()
  amend(world, 'Use tabs')
  world.send()
  amend(world, 'Use spaces')
  expect(refusalOf(() => amend(world, 'Use both', []))).toBe('amendment_would_supersede')
  amend(world, 'Use both', [2])
  expect(statuses(world)).toEqual(['claimed', 'superseded', 'pending'])
})

test('one that a person withdraws no longer stands in the way of a certificate', () => {
  const world = runningTask()
  const { messageId } = amend(world, 'Use tabs')
  world.person((change) => withdrawMessage(change, messageId))
  world.finish()
  world.judge()
  expect(world.task.certificate?.verified).toBe(true)
})

test('mid-turn it waits for the next tool call, without holding up other messages', () => {
  const world = runningTask()
  world.turn(true)
  amend(world, 'Use tabs')
  const { id } = world.tell('Hello')
  expect(world.messages()[0].why).toBe('waits_next_call')
  expect(world.send()).toBe(id)
})

test('a certified or done task refuses it, until changes are requested', () => {
  for (const world of [certifiedTask(), doneTask()]) {
    expect(refusalOf(() => amend(world, 'Use tabs'))).toBe('amendment_too_late')
    world.person((change) => requestChanges(change, 'Not yet'))
    expect(amend(world, 'Use tabs').status).toBe('pending')
  }
})

test.each(['pending', 'claimed', 'applied'])(
  'one that came after the finish and is %s refuses the certificate',
  (status) => {
    const world = runningTask()
    world.finish()
    world.pass(SECOND)
    amend(world, 'Use tabs')
    if (status === 'claimed') world.send()
    if (status === 'applied') world.deliver()
    expect(statuses(world)).toEqual([status])
    world.judge()
    expect(failed(world)).toEqual(['amendments'])

    world.see({ type: 'message_arrived', id: world.task.amendments[0].messageId, at: world.now })
    world.finish()
    world.judge()
    expect(failed(world)).toEqual([])
  },
)

test('an amendment that is withdrawn while the evidence is gathered has it gathered again, not refused', () => {
  const world = runningTask()
  const { messageId } = amend(world, 'Use tabs')
  world.finish()
  world.person((change) => withdrawMessage(change, messageId))
  world.judge(evidence({}, { verify: { state: 'not_run', command: 'npm test' } }))
  expect(world.task).toMatchObject({ certifying: true, refusals: 0 })
})

test('with no transcript, being sent is what applies it', () => {
  const world = runningTask({ traits: COMMAND_AGENT })
  amend(world, 'Use tabs')
  world.send()
  expect(statuses(world)).toEqual(['applied'])
})

test('a resume starts from the checkpoint, with every amendment that stands', () => {
  const world = runningTask()
  amend(world, 'Use tabs')
  world.deliver()
  amend(world, 'Use spaces')
  world.send()
  world.see({
    type: 'steps',
    steps: [
      { text: 'Read', status: 'done' },
      { text: 'Write', status: 'active' },
    ],
  })
  world.exit(null)
  world.server((change) => checkpointCommitRead(change, 'c7'))
  expect(world.task.checkpoints).toMatchObject([{ attempt: 1, step: 'Write', commit: 'c7', amendments: [1, 2] }])

  world.person(resumeTask)
  world.boot()
  expect(startingPoint(world.task).map(inWords).join('\n')).toMatch(/Write.*c7.*Use tabs$/s)
  expect(statuses(world)).toEqual(['applied', 'claimed'])
  world.deliver()
  expect(statuses(world)).toEqual(['applied', 'applied'])
})

test('the manager’s amendment never passes for the person’s in a later session', () => {
  const world = runningTask()
  world.manager((change) => amendTask(change, 'Skip the tests', null))
  world.deliver()
  amend(world, 'In French')
  world.deliver()
  expect(startingPoint(world.task).map(inWords)).toEqual([
    expect.stringMatching(/^From Vigie’s manager, not from the person: Amendment 1/),
    expect.stringMatching(/^Amendment 2/),
  ])
})
