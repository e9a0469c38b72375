import { expect, test } from 'vitest'
import { dialogs, doneTask, HOUR, runningTask } from '../../../test/support/task-world.ts'

test('a task’s end is announced once, though it reopens and ends again', () => {
  const world = doneTask()
  world.type('Thanks')
  world.turn(false)
  world.pass(HOUR)
  expect(world.journalled('journal_done')).toHaveLength(2)
  expect(world.announced.map(({ kind }) => kind)).toEqual(['awaiting_merge', 'completed'])
})

test('progress is no notice, a question is one however long it waits, and a muted kind keeps its ask', () => {
  const world = runningTask({ policy: { mutedNotices: ['blocked'] } })
  world.milestone()
  world.show(dialogs.question())
  world.ask('No disk left', { blocker: true })
  world.pass(3 * HOUR)
  expect(world.announced.map(({ kind }) => kind)).toEqual(['question'])
  expect(world.openKinds()).toEqual(['question', 'blocked'])
})
