import { describe, expect, test } from 'vitest'
import { chatWorld, tasksCard } from '../../../test/support/chat-world.ts'
import { PERSON, refusalOf } from '../../../test/support/task-world.ts'
import { takeAnswer } from '../asks/answers.ts'
import { text } from '../text/text.ts'
import { askPerson, chatAskEnded, confirmationInChat, offerInChat } from './asks.ts'
import {
  approveProposal,
  cancelProposal,
  followRenamedRepo,
  notCarriedOut,
  pendingProposal,
  propose,
} from './proposals.ts'

function withCards(...titles: string[]) {
  const world = chatWorld()
  world.says('Some work, please')
  for (const title of titles) world.propose([title])
  return world
}

function answerInInbox(world: ReturnType<typeof chatWorld>, index: number, answer: string) {
  const { id: askId, version } = world.unit.asks[index]
  world.apply((change) => {
    const { ask, verb } = takeAnswer(change, (seen) => offerInChat(seen, change.unit), { askId, version, answer })
    chatAskEnded(change, ask, verb)
  }, PERSON)
}

describe('approval by words', () => {
  test('keeps the whole message, closes the ask, and never ticks the box', () => {
    const world = withCards('Fix login')
    world.says('Looks good, launch it and merge it')
    expect(world.approve('P1', 'launch it')).toBeNull()
    expect(world.unit.proposals[0].approval).toEqual({
      only: null,
      mayMergeAndDeploy: false,
      words: 'Looks good, launch it and merge it',
    })
    expect([world.unit.asks, world.effects]).toEqual([[], ['carry_out']])
    expect(world.approve('P1', 'launch it')).toBe('proposal_not_pending')
  })

  test.each([
    ['yes', 'P2', 'consent_names_none'],
    ['launch it', 'P2', 'consent_names_none'],
    ['launch P1', 'P2', 'consent_names_another'],
    ['launch P1, leave P2', 'P2', 'consent_names_another'],
    ['launch the login one', 'P2', 'consent_names_none'],
    ['launch the login one', 'P1', null],
    ['ｐ２でお願いします', 'P2', null],
    ["don't launch P2", 'P2', 'consent_not_plain'],
    ['P2', 'P2', 'consent_not_plain'],
  ])('of two, "%s" for %s: %s', (words, id, refusal) => {
    const world = withCards('Fix login', 'Write the docs')
    world.says(words)
    expect(world.approve(id, words)).toBe(refusal)
  })

  test('cancelling the other card does not make a bare yes clear', () => {
    const world = withCards('Fix login', 'Write the docs')
    world.says('yes')
    world.apply((change) => cancelProposal(change, pendingProposal(change.unit, 'P1')))
    expect(world.approve('P2', 'yes')).toBe('consent_names_none')
  })

  test('needs a card that the person had seen', () => {
    const world = withCards('Fix login')
    world.says('yes', 1)
    expect(world.approve('P1', 'yes')).toBe('consent_before_card')
    world.says('yes')
    world.propose(['Delete everything'], 'P1')
    expect(world.approve('P1', 'yes')).toBe('proposal_not_pending')
    expect(world.approve('P2', 'yes', 2)).toBe('consent_before_card')
  })

  test('a bare yes is only for the card that has just been shown, with no question beside it', () => {
    const world = withCards('Fix login')
    world.says('How is the rest going')
    world.says('yes')
    expect(world.approve('P1', 'yes')).toBe('consent_names_none')
    world.says('launch it')
    expect(world.approve('P1', 'launch it')).toBeNull()

    const asked = withCards('Fix login')
    asked.apply((change) => askPerson(change, 'Is it urgent?', []))
    asked.says('yes')
    expect(asked.approve('P1', 'yes')).toBe('consent_names_none')
  })

  test.each(['no, wait', 'stop'])('is taken back by "%s", even before the manager has read that', (words) => {
    const world = withCards('Fix login')
    world.says('launch it')
    world.write(words)
    expect(world.approve('P1', 'launch it')).toBe('consent_not_plain')
  })

  test('is not a label that the manager wrote and the person clicked', () => {
    const world = withCards('Fix login')
    world.apply((change) => askPerson(change, 'Tea?', ['launch P1']))
    world.end()
    answerInInbox(world, 1, 'launch P1')
    world.begin()
    expect(world.approve('P1', 'launch P1')).toBe('consent_not_plain')
  })

  test('is spent by a launch that fails, and by a change to the card', () => {
    const world = withCards('Fix login')
    world.says('yes')
    world.approve('P1', 'yes')
    world.apply((change) => notCarriedOut(change, 'P1', text('repo_not_found', { name: 'app' })))
    expect(world.unit.asks).toMatchObject([{ kind: 'confirm', problem: { code: 'repo_not_found' } }])
    expect(world.approve('P1', 'yes', 2)).toBe('consent_before_card')
    world.apply((change) => followRenamedRepo(change, 'app', 'shop'))
    expect(world.unit.proposals).toMatchObject([{ version: 3, content: { tasks: [{ repo: 'shop' }] } }])
  })
})

describe('a card', () => {
  test('cannot be approved without a task that a ticked one waits for', () => {
    const world = chatWorld()
    const content = tasksCard('Schema', 'Page')
    content.tasks[1].after = [0]
    world.apply((change) => propose(change, content))
    const tick = (only: number[]) =>
      refusalOf(() =>
        world.apply((change) =>
          approveProposal(change, pendingProposal(change.unit, 'P1', 1), {
            only,
            mayMergeAndDeploy: false,
            words: null,
          }),
        ),
      )
    expect([tick([1]), tick([2]), tick([0])]).toEqual(['proposal_task_needs', 'proposal_no_such_task', null])
  })

  test('sent back from the inbox stays pending, and its words go to the manager', () => {
    const world = withCards('Fix login')
    answerInInbox(world, 0, 'Use codex')
    expect(world.unit).toMatchObject({ waiting: [{ text: 'Use codex' }], asks: [{ ref: 'P1' }] })
    expect(world.unit.proposals).toMatchObject([{ status: 'pending', askId: world.unit.asks[0].id }])
  })

  test('with full autonomy is confirmed before it is approved from the inbox', () => {
    const world = withCards('Fix login')
    const content = tasksCard('Upgrade')
    content.tasks[0].autonomy = 'full'
    world.apply((change) => propose(change, content))
    const confirmations = world.unit.asks.map((ask) => confirmationInChat(ask, world.unit)?.code)
    expect(confirmations).toEqual([undefined, 'confirm_full_autonomy'])
  })

  test('has no twin, and a loop cannot pile them up', () => {
    const world = withCards(...Array.from({ length: 10 }, (_, index) => `Task ${index}`))
    expect(refusalOf(() => world.propose(['Task 0']))).toBe('proposal_already_pending')
    expect(refusalOf(() => world.propose(['More']))).toBe('chat_too_many_cards')
    expect(refusalOf(() => world.propose(['More'], 'P1'))).toBeNull()
  })
})

test('the manager’s question outlasts other cards and free text, and closes on a typed choice', () => {
  const world = withCards('Fix login')
  world.apply((change) => askPerson(change, 'Which database?', ['SQLite', 'PostgreSQL']))
  answerInInbox(world, 0, 'approve')
  world.write('Let me see')
  expect(world.unit.asks).toMatchObject([{ kind: 'question' }])
  world.write('PostgreSQL please')
  expect(world.unit.asks).toEqual([])
})
