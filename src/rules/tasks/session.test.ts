import { describe, expect, test } from 'vitest'
import {
  certifiedTask,
  DAY,
  dialogs,
  MINUTE,
  queuedTask,
  refusalOf,
  runningTask,
} from '../../../test/support/task-world.ts'
import { abandonTask } from './ending.ts'
import { isInterrupted, resumeTask } from './launch.ts'
import { sessionAbsent, sessionPresent, stopSession } from './session.ts'
import { transcriptFailed, transcriptRead } from './transcript-health.ts'

describe('a missing session', () => {
  test('closes only on a second look, three minutes later', () => {
    const world = runningTask()
    world.turn(true)
    world.server(sessionAbsent)
    world.pass(3 * MINUTE - 1)
    world.server(sessionAbsent)
    world.pass(1)
    expect([world.label(), world.notices(), world.effects]).toEqual(['working', ['notice_absent'], ['look']])
    world.server(sessionAbsent)
    expect([world.label(), isInterrupted(world.task)]).toEqual(['session_closed', true])
  })

  test('that comes back has its three minutes anew', () => {
    const world = runningTask()
    world.server(sessionAbsent)
    world.pass(2 * MINUTE)
    world.server((change) => sessionPresent(change, 42))
    world.pass(2 * MINUTE)
    world.server(sessionAbsent)
    expect(world.task.session.phase).toBe('running')
  })

  test('can be resumed without waiting', () => {
    const world = runningTask()
    world.server(sessionAbsent)
    world.person(resumeTask)
    expect(world.task.session).toMatchObject({ phase: 'preparing', run: 2, absentSince: null })
  })
})

describe('an exit', () => {
  test.each([
    [0, 'The agent exited', false],
    [3, 'The agent exited with status 3', true],
    [null, 'The agent was killed', true],
  ])('with status %s counts at once', (status, why, lost) => {
    const world = runningTask()
    world.exit(status)
    expect([world.label(), world.why(), isInterrupted(world.task)]).toEqual(['session_closed', why, lost])
  })

  test('that a person asked for is no loss, and neither is a stop', () => {
    const [quit, stopped] = [runningTask(), runningTask()]
    quit.see({ type: 'exiting', asked: true })
    stopped.person(stopSession)
    stopped.exit(null)
    expect([quit.why(), stopped.why()]).toEqual(['The agent was quit in its terminal', 'The session was stopped'])
    expect([quit.task, stopped.task].some(isInterrupted)).toBe(false)
  })

  test('is no loss if the agent had finished, whichever is heard of first', () => {
    const [before, after] = [certifiedTask(), runningTask()]
    before.exit(1)
    after.exit(1)
    after.finish()
    expect([before, after].map(({ task }) => task.session.closing?.lost)).toEqual([false, false])
  })

  test('is not undone by the dead process’s last lines, nor by time', () => {
    const world = runningTask()
    world.exit(1)
    world.turn(true)
    world.show(dialogs.permission())
    world.pass(7 * DAY)
    expect([world.label(), world.task.session.run]).toEqual(['session_closed', 1])
  })

  test('is not what a new conversation is', () => {
    const world = runningTask()
    for (const id of ['one', 'two']) world.see({ type: 'conversation', id, transcript: `/${id}.jsonl` })
    expect([world.label(), world.task.conversation?.id]).toEqual(['working', 'two'])
  })
})

describe('a resume', () => {
  test('keeps the attempt, the conversation and the autonomy, and two make one process', () => {
    const world = runningTask({ autonomy: 'edits' })
    world.see({ type: 'conversation', id: 'one', transcript: '/one.jsonl' })
    world.exit(null)
    world.person(resumeTask)
    world.person(resumeTask)
    expect(world.effects).not.toContain('launch')
    expect(world.task).toMatchObject({
      attempt: 1,
      autonomy: 'edits',
      conversation: { id: 'one' },
      session: { run: 2 },
    })
  })

  test('reopens the questions that closed with the session, and no permission', () => {
    const world = runningTask()
    world.turn(true)
    world.ask('Which size?')
    world.show(dialogs.question(['Which colour?']))
    world.show(dialogs.permission())
    world.exit(null)
    expect(world.openKinds()).toEqual([])
    world.person(resumeTask)
    expect(world.openKinds()).toEqual(['question', 'question'])
    world.answer(world.openAsks()[1], 'Red')
    expect(world.messages()).toMatchObject([{ text: 'My answer to “Which colour?”: Red' }])
  })

  test('does not reopen a question that the agent had left behind', () => {
    const world = runningTask()
    world.ask()
    world.exit(null)
    world.milestone('Reported late, from the spool')
    world.person(resumeTask)
    expect(world.openKinds()).toEqual([])
  })

  test.each([
    [true, ['nudge']],
    [false, []],
  ])('tells the agent to carry on only if it was cut in mid-turn (%s)', (open, purposes) => {
    const world = runningTask()
    world.turn(open)
    world.exit(null)
    world.person(resumeTask)
    expect(world.messages().map(({ purpose }) => purpose)).toEqual(purposes)
  })

  test('is refused for a task that has not started, or was abandoned', () => {
    const world = queuedTask()
    expect(refusalOf(() => world.person(resumeTask))).toBe('task_not_started')
    world.person(abandonTask)
    expect(refusalOf(() => world.person(resumeTask))).toBe('task_abandoned')
  })
})

describe('a transcript', () => {
  function announced() {
    const world = runningTask()
    world.see({ type: 'conversation', id: 'one', transcript: '/one.jsonl' })
    return { world, miss: () => world.server((change) => transcriptFailed(change, 'ENOENT', true)) }
  }

  test('is not missed before the first turn', () => {
    const { world, miss } = announced()
    miss()
    world.pass(10 * MINUTE)
    miss()
    expect(world.notices()).toEqual([])
  })

  test('that never appears is said once, and the buttons keep working', () => {
    const { world, miss } = announced()
    world.turn(true)
    miss()
    world.pass(MINUTE)
    expect(world.effects).toEqual(['look'])
    miss()
    miss()
    expect(world.notices()).toEqual(['notice_transcript_missing'])
    expect(world.journalled('notice_transcript_missing')).toHaveLength(1)
    world.answer(world.ask(), 'Red')
    expect(world.send()).not.toBeNull()
  })

  test('that cannot be read is said at once, until it can', () => {
    const { world } = announced()
    world.server((change) => transcriptFailed(change, 'EACCES', false))
    expect(world.notices()).toEqual(['notice_transcript_unreadable'])
    world.server(transcriptRead)
    expect(world.notices()).toEqual([])
  })
})
