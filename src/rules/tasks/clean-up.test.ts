import { expect, test } from 'vitest'
import { DAY, doneTask, HOUR, MINUTE, refusalOf, runningTask } from '../../../test/support/task-world.ts'
import { text } from '../text/text.ts'
import { worktreeKept } from './clean-up.ts'
import { abandonTask } from './ending.ts'
import { resumeTask } from './launch.ts'
import { stopSession } from './session.ts'

test('a day after it is done the session is stopped, and only then the worktree looked at', () => {
  const world = doneTask()
  world.pass(DAY - 1)
  expect(world.task.session.stopping).toBe(false)
  world.pass(1)
  expect(world.effects).toContain('stop')
  expect(world.effects).not.toContain('clean_up')
  world.exit(null)
  expect(world.effects).toContain('clean_up')
  expect([world.label(), world.deadlineAt, world.task.messages]).toEqual(['done', null, []])
})

test('the day starts again when a person comes back to it', () => {
  const world = doneTask()
  world.pass(23 * HOUR)
  world.type('Why that name?')
  world.turn(true)
  world.turn(false)
  world.pass(23 * HOUR)
  expect([world.label(), world.task.session.stopping]).toEqual(['done', false])
})

test('a done task that is resumed later has another day, and is then cleaned up again', () => {
  const world = doneTask()
  world.pass(DAY)
  world.exit(null)
  world.pass(7 * DAY)
  world.person(resumeTask)
  world.boot()
  world.pass(DAY - MINUTE)
  expect(world.task.session.stopping).toBe(false)
  world.pass(MINUTE)
  expect(world.task.session.stopping).toBe(true)
  world.exit(null)
  expect(world.effects).toContain('clean_up')
})

test('an abandoned task’s session is shown, and left for a person to stop', () => {
  const world = runningTask()
  world.person(abandonTask)
  const entries = world.journal.length
  world.pass(7 * DAY)
  expect([world.notices(), world.task.session.stopping]).toEqual([['notice_still_running'], false])
  expect(world.journal).toHaveLength(entries)
  world.person(stopSession)
  world.exit(null)
  expect(world.notices()).toEqual([])
  expect(world.effects).toContain('clean_up')
})

test('a kept worktree is said on the task', () => {
  const world = doneTask()
  world.server((change) => worktreeKept(change, text('worktree_kept_locked')))
  expect(world.notices()).toEqual(['notice_worktree_kept'])
})

test('a done task cannot be abandoned', () => {
  expect(refusalOf(() => doneTask().person(abandonTask))).toBe('task_done')
})
