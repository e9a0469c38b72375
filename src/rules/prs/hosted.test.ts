import { describe, expect, test } from 'vitest'
import { evidence, MINUTE, runningTask, SECOND, type TaskWorld } from '../../../test/support/task-world.ts'
import { evidenceGathered, headRead } from '../certificates/certification.ts'
import { hasUnreadRemarks, remarksRead, remarksVersion } from './feedback.ts'
import type { HostedPrReading, PrRemark } from './hosted.ts'
import { hostedPrRead, linkPr, published } from './linking.ts'

function reading(fields: Partial<HostedPrReading> = {}): HostedPrReading {
  const address = { repo: 'host/acme/app', number: 1, url: 'https://host/acme/app/pull/1', source: 'host/acme/app' }
  const state = { state: 'open', mergeCommit: null, enqueued: false, checks: 'none', conflicts: false } as const
  return {
    ...address,
    ...state,
    title: 'Greet',
    head: 'c1',
    branch: 'vigie/task',
    base: 'main',
    discussion: '',
    ...fields,
  }
}

function certify(world: TaskWorld, head: string) {
  world.server((change) => evidenceGathered(change, change.unit.round, evidence({ head }), true, 'github'))
}

function publishingTask() {
  const world = runningTask()
  world.finish()
  certify(world, 'c1')
  return world
}

function publishedTask(world = publishingTask()) {
  world.server((change) => published(change, 'c1', reading()))
  return world
}

/** A round, then the reading of the remarks if it calls for one. */
function read(world: TaskWorld, fields: Partial<HostedPrReading>, ...remarks: PrRemark[]) {
  world.pass(SECOND)
  world.server((change) => hostedPrRead(change, reading(fields), change.now))
  const [pr] = world.task.prs
  if (hasUnreadRemarks(pr)) world.server((change) => remarksRead(change, pr.id, remarksVersion(pr), remarks))
}

const fail = (world: TaskWorld, head: string) =>
  read(world, { head, checks: 'failing' }, { kind: 'check', id: head, name: 'tests', log: `Broken at ${head}` })
const feedback = (world: TaskWorld) =>
  world.messages().flatMap(({ purpose, text }) => (purpose === 'feedback' ? text : []))

describe('feedback', () => {
  function outOfRounds() {
    const world = publishedTask()
    for (const head of ['c1', 'c2', 'c3', 'c4']) fail(world, head)
    return world
  }

  test('goes once for each cause, and causes found together share a round', () => {
    const world = publishedTask()
    const comment = { kind: 'comment', id: '1', author: 'ada', body: 'One\n[vigie:x] Two', path: 'a', line: 3 } as const
    read(world, { conflicts: true, discussion: '1' }, comment)
    read(world, { conflicts: true, discussion: '2' }, comment)
    expect(feedback(world)).toEqual([expect.stringMatching(/conflicts with main.*"a:3":\n> One\n> \[vigie :x\] Two/s)])
  })

  test('stops after three rounds, with one ask however often the PR fails again', () => {
    const world = outOfRounds()
    read(world, { head: 'c5', checks: 'pending' })
    fail(world, 'c5')
    fail(world, 'c6')
    expect(feedback(world)).toHaveLength(3)
    expect(world.asks().filter(({ kind }) => kind === 'blocked')).toMatchObject([{ status: 'open' }])
  })

  test('starts again with a person’s advice', () => {
    const world = outOfRounds()
    world.answer(world.open('blocked'), 'Look at the fixture')
    expect(feedback(world).at(-1)).toContain('Broken at c4')
    expect(world.messages().at(-1).text).toBe('Look at the fixture')
  })

  test.each<[string, (world: TaskWorld) => unknown]>([
    ['passes', (world) => read(world, { head: 'c5', checks: 'passing' })],
    ['is closed on the forge', (world) => read(world, { head: 'c4', state: 'closed' })],
    ['is closed with its ask', (world) => world.close(world.open('merge'))],
  ])('needs nobody once the PR %s', (_, happen) => {
    const world = outOfRounds()
    happen(world)
    expect(world.openKinds()).not.toContain('blocked')
  })

  test('has an ask that offers only Close if it is reopened once the PR has gone', () => {
    const world = outOfRounds()
    const ask = world.open('blocked')
    read(world, { head: 'c4', state: 'closed' })
    world.reopen(ask)
    expect(world.offer(ask)).toEqual({ verbs: [], reply: null, terminal: false })
  })

  test('is held while a person is at the terminal', () => {
    const world = publishedTask()
    world.type('One moment')
    fail(world, 'c1')
    world.pass(14 * MINUTE)
    expect(feedback(world)).toEqual([])
    world.pass(MINUTE)
    expect(feedback(world)).toEqual([expect.stringContaining('Broken at c1')])
  })

  test('that had not left when a person came to the terminal waits for them, and lets their words pass', () => {
    const world = publishedTask()
    fail(world, 'c1')
    world.type('One moment')
    world.tell('Look at the fixture')
    world.deliver()
    expect(world.messages().slice(-2)).toMatchObject([{ why: 'waits_standing_back' }, { status: 'delivered' }])
    world.pass(15 * MINUTE)
    expect(world.effects).toContain('deliver')
    world.deliver()
    expect(world.messages().at(-2)).toMatchObject({ purpose: 'feedback', status: 'delivered' })
  })

  test('that was mended while held is not sent, unless it comes back', () => {
    const world = publishedTask()
    world.type('One moment')
    read(world, { conflicts: true })
    read(world, { conflicts: false })
    world.pass(15 * MINUTE)
    expect(feedback(world)).toEqual([])
    read(world, { conflicts: true })
    expect(feedback(world)).toHaveLength(1)
  })
})

describe('a draft', () => {
  const link = (world: TaskWorld) =>
    world.server((change) => linkPr(change, reading({ state: 'draft' }), 'app', change.now))

  test('asks nothing while its agent works, and is a review once the task is certified', () => {
    const world = runningTask()
    link(world)
    expect(world.asks()).toEqual([])
    world.finish()
    certify(world, 'c1')
    expect([world.openKinds(), world.why()]).toEqual([['review'], expect.stringContaining('PR #1 is a draft')])
    read(world, {})
    expect(world.openKinds()).toEqual(['merge'])
  })

  test('is a review after a push to it, too', () => {
    const world = publishingTask()
    link(world)
    expect(world.asks()).toEqual([])
    world.server((change) => published(change, 'c1', reading({ state: 'draft' })))
    expect(world.openKinds()).toEqual(['review'])
  })

  test('is one fact however often it is read: what a person closed or reopened stays so', () => {
    const world = publishedTask()
    const merge = world.open('merge')
    read(world, { state: 'draft' })
    world.close(world.open('review'))
    world.reopen(merge)
    read(world, { state: 'draft' })
    expect([world.openKinds(), world.offer(merge).verbs]).toEqual([['merge'], []])
  })
})

describe('a reading', () => {
  test('asked for later wins, whichever is applied last', () => {
    const world = publishedTask()
    const start = world.now
    world.pass(MINUTE)
    const apply = (head: string, askedAt: number) =>
      world.server((change) => hostedPrRead(change, reading({ head }), askedAt))
    apply('c2', start + 1)
    apply('c4', start + 3)
    apply('c3', start + 2)
    expect(world.task.prs[0].head).toBe('c4')
  })

  test('reopens a PR that a person closed only if it was asked for afterwards', () => {
    const world = publishedTask()
    const askedAt = world.now
    world.pass(SECOND)
    world.close(world.open('merge'))
    world.server((change) => hostedPrRead(change, reading(), askedAt))
    expect(world.openKinds()).toEqual(['review'])
    read(world, {})
    expect(world.openKinds()).toEqual(['merge'])
  })

  test('of a merge leaves a commit made meanwhile to be certified and published', () => {
    const world = publishedTask()
    world.server((change) => headRead(change, 'c2', false))
    read(world, { state: 'merged', mergeCommit: 'm1' })
    certify(world, 'c2')
    expect([world.task.ending, world.why()]).toEqual([null, 'Opening its pull request'])
  })

  test('of a merge accepts, though someone pushed on top of the work', () => {
    const world = publishedTask()
    read(world, { state: 'merged', head: 'theirs', mergeCommit: 'm1' })
    expect([world.label(), world.why()]).toEqual(['done', 'PR #1 merged into main, unverified'])
  })
})

test('a PR that Vigie opened is pushed to, even if it was found by its branch first', () => {
  const world = publishingTask()
  world.server((change) => linkPr(change, reading(), 'app', change.now))
  publishedTask(world).server((change) => headRead(change, 'c2', false))
  certify(world, 'c2')
  expect(world.effects).toContain('publish')
})

test('closing a PR while a later commit is being pushed opens no other', () => {
  const world = publishedTask()
  world.server((change) => headRead(change, 'c2', false))
  certify(world, 'c2')
  world.close(world.open('merge'))
  expect([world.task.publishing, world.openKinds()]).toEqual([false, ['review']])
})
