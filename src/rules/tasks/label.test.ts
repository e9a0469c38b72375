import { expect, test } from 'vitest'
import {
  COMMAND_AGENT,
  certifiedTask,
  dialogs,
  doneTask,
  evidence,
  MINUTE,
  queuedTask,
  runningTask,
  SECOND,
} from '../../../test/support/task-world.ts'
import { outputWritten } from './agent-facts.ts'
import { abandonTask } from './ending.ts'
import { startTask } from './launch.ts'
import { reportSteps } from './reports.ts'
import { sessionAbsent } from './session.ts'

test('a task is queued, then working from the moment that its worktree is being made', () => {
  const world = queuedTask()
  expect([world.label(), world.why()]).toEqual(['queued', 'Waits for a free slot'])
  world.server(startTask)
  expect([world.label(), world.why()]).toEqual(['working', 'Preparing its worktree'])
  world.server(({ unit }) => Object.assign(unit.workplace, { kind: 'shared' }))
  expect(world.why()).toBe('Starting the agent')
})

test('an open turn is work however long it is silent', () => {
  const world = runningTask()
  world.turn(true)
  world.pass(600 * MINUTE)
  expect(world.label()).toBe('working')
})

test('three minutes after its last word it is idle, since that word', () => {
  const world = runningTask()
  world.turn(true)
  world.turn(false)
  const endedAt = world.now
  world.pass(3 * MINUTE - 1)
  expect(world.label()).toBe('working')
  world.pass(1)
  expect(world.task.status).toMatchObject({ label: 'idle', since: endedAt })
})

test('a transcript whose clock runs ahead does not keep it working', () => {
  const world = runningTask()
  world.see({ type: 'wrote', at: world.now + 600 * MINUTE })
  world.pass(3 * MINUTE)
  expect(world.label()).toBe('idle')
})

test('an old transcript line does not undo a turn that a hook has ended', () => {
  const world = runningTask()
  world.turn(true)
  world.pass(10 * SECOND)
  world.see({ type: 'turn', at: world.now, open: false, pushed: true })
  world.see({ type: 'turn', at: world.now - SECOND, open: true })
  world.pass(3 * MINUTE)
  expect(world.label()).toBe('idle')
})

test('a background command is work while it writes, for half an hour after the turn', () => {
  const world = runningTask()
  world.turn(true)
  world.turn(false)
  const labels = Array.from({ length: 34 }, () => {
    world.pass(MINUTE)
    world.server((change) => outputWritten(change, 'background', world.now))
    return world.label()
  })
  expect(labels.indexOf('idle') + 1).toBe(33)
  expect(labels.at(-1)).toBe('idle')
})

test('a quiet background command is only shown', () => {
  const world = runningTask()
  world.see({ type: 'background', commands: ['npm run dev'] })
  world.pass(3 * MINUTE)
  expect([world.label(), world.notices()]).toEqual(['idle', ['notice_background']])
})

test('the need shown is the most urgent ask, and goes with it', () => {
  const world = runningTask()
  world.turn(true)
  const question = world.ask('Which colour?')
  world.show(dialogs.permission('rm -r build'))
  expect([world.label(), world.why()]).toEqual(['needs_you', 'Bash: rm -r build'])
  world.dialogEnds('permission')
  expect(world.why()).toBe('Which colour?')
  world.answer(question, 'Red')
  expect(world.label()).toBe('working')
})

test('a dialog with no ask is not passed off as work', () => {
  const world = runningTask()
  world.turn(true)
  world.show(dialogs.permission())
  world.close(world.open('permission'))
  expect([world.label(), world.why()]).toEqual(['working', 'A dialog waits in its terminal'])
})

test('a working task shows its active step, else its last milestone', () => {
  const world = runningTask()
  world.milestone('Schema done')
  expect(world.why()).toBe('Schema done')
  world.agent((change) => reportSteps(change, [{ text: 'Write tests', status: 'active' }]))
  expect(world.why()).toBe('Write tests')
})

test('a plan’s text makes no steps', () => {
  const world = runningTask()
  world.show(dialogs.plan('1. One\n2. Two'))
  expect(world.task.steps).toEqual([])
})

test('an ask outranks a closed session, which is only said of an unfinished task', () => {
  const finished = certifiedTask()
  finished.exit(0)
  expect(finished.label()).toBe('needs_you')
  finished.close(finished.open('merge'))
  finished.close(finished.open('review'))
  expect(finished.label()).toBe('idle')

  const unfinished = runningTask()
  unfinished.exit(0)
  expect(unfinished.label()).toBe('session_closed')
})

test('an ending outranks an ask and an open turn', () => {
  const done = doneTask()
  done.turn(true)
  done.show(dialogs.permission())
  expect([done.label(), done.openKinds()]).toEqual(['done', ['permission']])

  const abandoned = runningTask()
  const question = abandoned.ask()
  abandoned.turn(true)
  abandoned.person(abandonTask)
  abandoned.reopen(question)
  expect(abandoned.label()).toBe('abandoned')
})

test('a silent command is not said to wait for a message, and its exit does not hide a refusal', () => {
  const world = runningTask({ traits: COMMAND_AGENT })
  world.pass(4 * MINUTE)
  expect([world.label(), world.why()]).toEqual(['idle', 'No output lately'])
  world.finish()
  world.exit(0)
  world.judge(evidence({ dirty: ['a.txt'] }))
  expect([world.label(), world.why()]).toEqual(['session_closed', 'The agent exited, and its finish was refused'])
})

test('a session that has gone missing keeps its label for a while, and says that it is missing', () => {
  const world = runningTask()
  world.server(sessionAbsent)
  expect([world.label(), world.why()]).toEqual(['working', 'Its session is missing'])
})
