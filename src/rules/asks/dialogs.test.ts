import { describe, expect, test } from 'vitest'
import { dialogs, MINUTE, refusalOf, runningTask, SECOND, type WorldSetup } from '../../../test/support/task-world.ts'
import type { Dialog } from '../facts.ts'
import { abandonTask } from '../tasks/ending.ts'
import { resumeTask } from '../tasks/launch.ts'
import { giveUpOnReplies } from '../tasks/settle.ts'
import { verbatim } from '../text/text.ts'

function showing(dialog: Dialog, setup: WorldSetup = {}) {
  const world = runningTask(setup)
  world.turn(true)
  world.show(dialog)
  world.pass(SECOND)
  return world
}

test('a dialog is one ask however many sensors see it, and is not raised again once closed', () => {
  const world = showing(dialogs.permission('rm -r build \\\n  dist'))
  world.show(dialogs.permission())
  expect(world.open('permission').text).toEqual(verbatim('rm -r build \\\n  dist'))
  world.dialogEnds('permission')
  world.show(dialogs.permission())
  expect(world.asks()).toMatchObject([{ ending: { answer: 'allow', channel: 'terminal' } }])
})

test('one that opened and closed before it was read troubles nobody', () => {
  const world = runningTask()
  world.see(
    { type: 'dialog_opened', at: world.now, dialog: dialogs.question() },
    {
      type: 'dialog_closed',
      at: world.now,
      ref: 'question',
      outcome: { verdict: 'granted', by: 'terminal', answers: ['Red'] },
    },
  )
  expect(world.asks()).toEqual([])
})

test('its ask closes when the agent stops waiting, and reopened, its answer travels as a message', () => {
  const world = showing(dialogs.question())
  const ask = world.open('question')
  world.dialogEnds('question', { verdict: 'dropped' })
  expect(world.latest(ask)).toMatchObject({
    status: 'closed',
    ending: { why: { code: 'ended_agent_stopped_waiting' } },
  })
  world.reopen(ask)
  world.answer(world.latest(ask), 'Red')
  expect(world.messages()).toMatchObject([{ purpose: 'answer', askId: ask.id }])
})

describe('a dialog that has left the screen', () => {
  test('closes its ask at once, which records the verdict when the transcript gives it', () => {
    const world = showing(dialogs.permission())
    world.see({ type: 'dialogs_gone', at: world.now })
    expect(world.openKinds()).toEqual([])
    world.dialogEnds('permission', { verdict: 'refused' })
    expect(world.asks()).toMatchObject([{ held: null, ending: { answer: 'deny' } }])
  })

  test('can be reopened without waiting for the transcript, which then does not close it again', () => {
    const world = showing(dialogs.permission())
    const ask = world.open('permission')
    world.see({ type: 'dialogs_gone', at: world.now })
    world.reopen(ask)
    world.dialogEnds('permission')
    expect(world.openKinds()).toEqual(['permission'])
  })

  test('is not one that opened after the screen was seen', () => {
    const world = showing(dialogs.permission())
    world.see({ type: 'dialogs_gone', at: world.now - MINUTE })
    expect(world.openKinds()).toEqual(['permission'])
  })
})

describe('an answer from Vigie', () => {
  test.each([
    [dialogs.permission(), 'allow', { granted: true }],
    [dialogs.permission(), 'deny', { granted: false, words: null }],
    [dialogs.permission(), 'yes, go ahead', { granted: false, words: 'yes, go ahead' }],
    [dialogs.plan(), 'Approve', { granted: true }],
    [dialogs.plan(), 'Add tests first', { granted: false, words: 'Add tests first' }],
    [dialogs.question(), 'Green', { granted: true, answers: ['Green'] }],
  ])('to a $kind dialog goes to the dialog itself: %#', (dialog, answer, reply) => {
    const world = showing(dialog)
    world.answer(world.open(dialog.kind), answer)
    expect([world.effects, world.messages()]).toEqual([['answer_dialog'], []])
    expect(world.task.dialogs[0].reply).toMatchObject(reply)
  })

  test.each([
    [
      { by: 'vigie', answers: ['Red'] },
      { channel: 'card', answer: 'Red' },
    ],
    [
      { by: 'unknown', answers: ['Red'] },
      { channel: 'card', answer: 'Red' },
    ],
    [
      { by: 'unknown', answers: ['Blue'] },
      { channel: 'terminal', answer: 'Blue' },
    ],
    [
      { by: 'terminal', answers: ['Blue'] },
      { channel: 'terminal', answer: 'Blue' },
    ],
  ] as const)('is provisional until the transcript shows %j', ({ by, answers }, ending) => {
    const world = showing(dialogs.question())
    const ask = world.open('question')
    world.answer(ask, 'Red')
    expect([world.latest(ask).held, refusalOf(() => world.reopen(ask))]).toEqual(['provisional', 'ask_not_reopenable'])
    world.dialogEnds('question', { by, answers: [...answers] })
    expect(world.latest(ask)).toMatchObject({ held: null, ending })
  })

  test('that has no effect brings the ask back, for the terminal', () => {
    const world = showing(dialogs.permission())
    world.answer(world.open('permission'), 'allow')
    world.pass(30 * SECOND)
    expect(world.effects).toEqual(['look'])
    world.server(giveUpOnReplies)
    const ask = world.open('permission')
    expect([ask.problem?.code, refusalOf(() => world.answer(ask, 'allow'))]).toEqual([
      'problem_answer_in_terminal',
      'ask_in_terminal',
    ])
  })

  test('that has no effect brings nothing back on an abandoned task', () => {
    const world = showing(dialogs.permission())
    world.answer(world.open('permission'), 'allow')
    world.person(abandonTask)
    world.pass(30 * SECOND)
    world.server(giveUpOnReplies)
    expect(world.openKinds()).toEqual([])
  })

  test('that the session died before taking is asked for again after a resume', () => {
    const world = showing(dialogs.question())
    world.answer(world.open('question'), 'Red')
    world.exit(null)
    world.person(resumeTask)
    expect(world.openKinds()).toEqual(['question'])
  })
})

describe('a dialog with several questions', () => {
  const texts = ['Walls?', 'Door?']

  test('is answered once all its asks are, in its own order', () => {
    const world = showing(dialogs.question(texts))
    const [walls, door] = world.openAsks()
    world.answer(door, 'Blue')
    expect(world.effects).toEqual([])
    world.answer(walls, 'Red')
    expect(world.task.dialogs[0].reply).toEqual({ granted: true, answers: ['Red', 'Blue'] })
  })

  test('still gets the other answers when one is closed', () => {
    const world = showing(dialogs.question(texts))
    const [walls, door] = world.openAsks()
    world.close(walls)
    world.answer(door, 'Blue')
    expect(world.task.dialogs[0].reply).toEqual({ granted: true, answers: ['(no answer)', 'Blue'] })
  })

  test('records the terminal’s answers over half of Vigie’s', () => {
    const world = showing(dialogs.question(texts))
    world.answer(world.openAsks()[0], 'Red')
    world.dialogEnds('question', { answers: ['Blue', 'Red'] })
    expect(world.asks().map(({ ending }) => ending?.answer)).toEqual(['Blue', 'Red'])
  })

  test('that the agent does not wait on takes each answer as a message, and closes when it moves on', () => {
    const world = showing(dialogs.question([...texts, 'Roof?'], false))
    const [walls, door] = world.openAsks()
    world.close(walls)
    expect(world.latest(walls).held).toBeNull()
    world.answer(door, 'Blue')
    expect(world.send()).not.toBeNull()
    world.milestone()
    world.show(dialogs.question([...texts, 'Roof?'], false))
    expect([world.openKinds(), world.task.dialogs]).toEqual([[], []])
  })
})

describe('a plan', () => {
  test('is an ask at once when the person is away, and a new text is a new version', () => {
    const world = showing(dialogs.plan('# Plan\n\n## Add a greeting'))
    expect(world.why()).toBe('Plan: Add a greeting')
    world.show(dialogs.plan('# Add two greetings'))
    expect(world.open('plan').version).toBe(2)
  })

  test('is left to a person at the terminal, and recorded', () => {
    const world = runningTask()
    world.type('Plan it')
    world.pass(14 * MINUTE)
    world.show(dialogs.plan('# Add a greeting'))
    world.pass(4 * MINUTE)
    world.dialogEnds('plan')
    world.pass(10 * MINUTE)
    expect([world.asks(), world.task.planText]).toEqual([[], '# Add a greeting'])
    expect(world.journalled('journal_plan_approved_in_terminal')).toHaveLength(1)
  })

  test('becomes an ask if they leave it for five minutes', () => {
    const world = runningTask()
    world.type('Plan it')
    world.show(dialogs.plan())
    world.pass(5 * MINUTE - 1)
    expect(world.openKinds()).toEqual([])
    world.pass(1)
    expect(world.openKinds()).toEqual(['plan'])
  })

  test('approved in the terminal below the task’s autonomy is pointed out, until a resume mends it', () => {
    const world = showing(dialogs.plan(), { autonomy: 'full' })
    world.dialogEnds('plan')
    world.see({ type: 'mode', mode: 'edits' })
    expect(world.notices()).toEqual(['notice_lower_autonomy'])
    world.exit(0)
    world.person(resumeTask)
    world.boot()
    expect(world.notices()).toEqual([])
  })
})
