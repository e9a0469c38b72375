import { describe, expect, test } from 'vitest'
import { type ManagedWorld, managedTask } from '../../../test/support/managed-world.ts'
import { dialogs, MINUTE, refusalOf, SECOND, START } from '../../../test/support/task-world.ts'
import type { Ask } from '../asks/ask.ts'
import { judgeCall } from '../guard/acts.ts'
import { changeControl } from '../tasks/control.ts'
import { acceptTask } from '../tasks/person.ts'
import { verbatim } from '../text/text.ts'
import { allowOnWords } from './act-consent.ts'
import { correctToMerged } from './corrections.ts'
import { closeOnWords, type PersonsWords } from './evidence.ts'

function wrote(world: ManagedWorld, text: string, where: PersonsWords['where'] = 'terminal'): PersonsWords {
  world.pass(SECOND)
  if (where === 'terminal') world.see({ type: 'typed', at: world.now, text })
  return { where, at: world.now, text }
}

const close = (world: ManagedWorld, { id }: Ask, quote: string, ...written: PersonsWords[]) =>
  refusalOf(() => world.manager((change) => closeOnWords(change, id, quote, written)))

describe('closing an ask on a person’s words', () => {
  test('keeps the whole message, sends nothing, works under human control, and can be undone for good', () => {
    const world = managedTask()
    const ask = world.ask()
    world.person((change) => changeControl(change, 'human'))
    const words = wrote(world, 'Take the warm one, and be quick')
    expect(close(world, ask, 'the warm one', words)).toBeNull()
    expect(world.latest(ask).ending).toMatchObject({
      actor: { kind: 'manager' },
      channel: 'terminal',
      answer: null,
      evidence: verbatim('Take the warm one, and be quick'),
    })
    expect(world.messages().filter(({ wakes }) => wakes)).toEqual([])
    world.pass(SECOND)
    expect(world.reopen(ask)).toBe('persons_words')
    expect([close(world, ask, 'the warm one', words), world.due()]).toEqual(['evidence_too_old', []])
  })

  test('needs words that they wrote, whole, since it was asked', () => {
    const world = managedTask()
    const earlier = wrote(world, 'I like warm colours')
    const ask = world.ask()
    const later = wrote(world, 'Let me think')
    expect(close(world, ask, 'Take red', earlier, later)).toBe('evidence_not_found')
    expect(close(world, ask, ' ', earlier, later)).toBe('evidence_not_found')
    expect(close(world, ask, 'warm colours', earlier, later)).toBe('evidence_too_old')
    expect(close(world, ask, 'think', { ...later, cut: true })).toBe('evidence_too_long')
    expect(close(world, ask, 'lunch', wrote(world, 'I am off to lunch', 'chat'))).toBe('evidence_about_another')
    expect(close(world, ask, 'moot', wrote(world, 'The colour is moot', 'chat'))).toBeNull()
  })

  test.each<[Ask['kind'], (world: ManagedWorld) => unknown, string]>([
    ['permission', (world) => world.show(dialogs.permission()), 'close_needs_click'],
    ['plan', (world) => world.show(dialogs.plan()), 'close_needs_click'],
    ['question', (world) => world.show(dialogs.question()), 'close_dialog_waits'],
    ['merge', (world) => [world.finish(), world.judge()], 'close_needs_fact'],
    ['review', (world) => [world.finish(), world.judge(undefined, false)], 'close_needs_click'],
    ['deploy', (world) => ran(world, 'npm publish'), 'close_needs_fact'],
  ])('never settles a %s that a person must grant or answer', (kind, raise, refusal) => {
    const world = managedTask({ policy: { manager: 'paused' } })
    raise(world)
    expect(close(world, world.open(kind), 'Yes', wrote(world, 'Yes', 'chat'))).toBe(refusal)
  })
})

let calls = 0

function ran(world: ManagedWorld, command: string): string {
  const ref = `call-${++calls}`
  world.see({ type: 'command_ran', at: world.now, ref, command })
  return `made:${ref}`
}

const allow = (world: ManagedWorld, ref: string, quote: string, ...written: PersonsWords[]) =>
  refusalOf(() => world.manager((change) => allowOnWords(change, ref, quote, written, ['d0c5\nWrite the docs'])))

describe('consent in words to a merge or a deployment', () => {
  test('makes one act mere activity, even while standing back, and leaves the box unset', () => {
    const world = managedTask()
    const words = wrote(world, 'Looks good, merge it')
    const first = ran(world, 'gh pr merge 7')
    expect([world.due(), world.openKinds()]).toEqual([['act'], []])
    expect(allow(world, first, 'merge it', words)).toBeNull()
    expect(world.journalled('journal_manager_found_consent')).toMatchObject([{ evidence: verbatim(words.text) }])
    expect(allow(world, ran(world, 'gh pr merge 8'), 'merge it', words)).toBe('act_consent_spent')
    world.beginTurn()()
    expect([world.asks().length, world.task.guard.trusted, world.messages()]).toEqual([1, false, []])
  })

  test.each([
    ['Please don’t merge it', 'gh pr merge 7'],
    ['Should we merge it?', 'gh pr merge 7'],
    ['If the tests pass, merge it', 'gh pr merge 7'],
    ['Go ahead and merge it', 'npm publish'],
  ])('is not found in “%s” for `%s`', (message, command) => {
    const world = managedTask()
    const words = wrote(world, message)
    expect(allow(world, ran(world, command), 'merge it', words)).toBe('act_consent_unclear')
  })

  test('does not count from before the launch, once taken back, or once the ask has shown', () => {
    const world = managedTask()
    const words = wrote(world, 'Merge it')
    const takenBack = wrote(world, 'No, wait')
    const act = ran(world, 'gh pr merge 7')
    expect(allow(world, act, 'Merge it', { ...words, at: START - 1 })).toBe('evidence_too_old')
    expect(allow(world, act, 'Merge it', words, takenBack)).toBe('act_consent_overtaken')
    world.pass(MINUTE - 1)
    expect(world.openKinds()).toEqual([])
    world.pass(1)
    expect([world.openKinds(), allow(world, act, 'Merge it', words)]).toEqual([['deploy'], 'act_not_withheld'])
  })

  test.each([
    [['Merge the greet task'], null],
    [['Merge it'], 'evidence_about_another'],
    [['Merge the docs task'], 'evidence_about_another'],
    [['Merge the greet task', 'How are the docs going?', 'Do not touch the docs'], null],
    [['Merge the greet task', 'No, wait'], 'act_consent_overtaken'],
    [['Merge the greet task', 'Thanks', 'don’t merge anything'], 'act_consent_overtaken'],
    [['Merge the greet task', 'Thanks', 'マージしないで'], 'act_consent_overtaken'],
    [['Merge the greet task', 'Thanks', 'Stop the greet task'], 'act_consent_overtaken'],
  ])('in the chat must name the task, and still stand: %j', (messages, refusal) => {
    const world = managedTask()
    const written = messages.map((message) => wrote(world, message, 'chat'))
    expect(allow(world, ran(world, 'gh pr merge 7'), 'Merge', ...written)).toBe(refusal)
  })

  test('is taken back by “stop”, and by denying the command', () => {
    const world = managedTask()
    world.server((change) => Object.assign(change.unit.guard, { mode: 'hold' }))
    function tried(): string {
      world.agent((change) => judgeCall(change, { ref: `call-${++calls}`, line: 'gh pr merge 7' }))
      return world.task.following.withheld[0]?.ref ?? ''
    }
    const words = wrote(world, 'Merge it')
    expect(allow(world, tried(), 'Merge it', words, wrote(world, 'Stop'))).toBe('act_consent_overtaken')
    world.pass(MINUTE)
    world.answer(world.open('deploy'), 'deny')
    expect(allow(world, tried(), 'Merge it', words)).toBe('evidence_too_old')
  })

  test('lets a held command run once', () => {
    const world = managedTask()
    world.server((change) => Object.assign(change.unit.guard, { mode: 'hold' }))
    const words = wrote(world, 'Merge it', 'card')
    const isDenied = () =>
      world.agent((change) => judgeCall(change, { ref: `call-${++calls}`, line: 'gh pr merge 7' })) !== null
    expect([isDenied(), isDenied(), world.due()]).toEqual([true, true, ['act']])
    allow(world, world.task.following.withheld[0]?.ref ?? '', 'Merge it', words)
    expect(world.messages()).toMatchObject([{ sender: { kind: 'server' } }])
    expect([isDenied(), isDenied()]).toEqual([false, true])
  })

  test('is not waited for by a paused manager, and a task is not done meanwhile', () => {
    const world = managedTask()
    ran(world, 'npm publish')
    world.person(acceptTask)
    expect(world.task.ending).toBeNull()
    world.setManager('paused')
    expect(world.openKinds()).toEqual(['deploy'])
  })
})

test('a task is corrected to done only if its branch is merged and nothing is left', () => {
  const world = managedTask()
  const correct = (merged: boolean, dirty: string[] = []) =>
    refusalOf(() => world.acts((change) => correctToMerged(change, { head: 'c1', merged, dirty })))
  expect([correct(false), correct(true, ['notes.md'])]).toEqual(['correction_not_merged', 'correction_work_left'])
  world.turn(true)
  expect(correct(true)).toBe('correction_work_left')
  world.turn(false)
  expect([correct(true), world.label(), world.why()]).toEqual([null, 'done', expect.stringContaining('unverified')])
})
