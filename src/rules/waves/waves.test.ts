import { describe, expect, test } from 'vitest'
import { queueWorld, site } from '../../../test/support/queue-world.ts'
import { DAY, HOUR, refusalOf } from '../../../test/support/task-world.ts'
import { AGENT, MANAGER } from '../actor.ts'
import { takeAnswer } from '../asks/answers.ts'
import { text, verbatim } from '../text/text.ts'
import { queueAskEnded, queueOffer } from './asks.ts'
import { frozenAmong, waitForPath } from './frozen.ts'
import { inPinOrder } from './plan.ts'
import { asAppendix, highestChange, linesBeyond, reserveChange } from './shared-files.ts'
import { checkEnded, taskAbandoned, withdrawTicket } from './tickets.ts'
import { beginWave, commitLanded, commitMade, currentStep, stepPassed, stepRefused } from './wave.ts'
import { endWave } from './wave-end.ts'

type World = ReturnType<typeof queueWorld>

const SITES = [
  site('game', { sharedFiles: ['LOG'], pins: [{ on: 'addon', file: 'addon.pin' }] }),
  site('addon', { sharedFiles: ['LOG'] }),
  site('blog'),
]

/** Plays the gatekeeper's part. Returns each wave's steps. */
function runWaves(world: World, refused = '') {
  const waves: string[][] = []
  while (world.queue.due) {
    world.server((change) => beginWave(change, inPinOrder(SITES)))
    if (!world.queue.wave) continue
    const confirmed: string[] = []
    for (let next = currentStep(world.queue); next; next = currentStep(world.queue)) {
      const { id, kind, repo } = next.step
      world.server((change) => {
        if (id === refused) return stepRefused(change, verbatim('No.'))
        if (kind === 'pin') return stepPassed(change, 'written')
        confirmed.push(`${repo}:${id}`)
        commitMade(change, { commit: `${repo}:${id}`, parent: '', files: [], ledgerLine: null, entries: [] })
        commitLanded(change, null)
      })
    }
    waves.push(world.queue.wave.steps.map(({ kind, id, repo }) => (kind === 'ticket' ? id : `${repo} ${kind}`)))
    world.server((change) => endWave(change, { confirmed, remaining: [] }))
  }
  return waves
}

function answer(world: World, words: string) {
  const [{ id: askId, version }] = world.queue.asks
  world.person((change) => {
    const { ask, verb } = takeAnswer(change, (seen) => queueOffer(seen, change.unit), { askId, version, answer: words })
    queueAskEnded(change, ask, verb)
  })
}

const waitFor = (world: World, path: string, root = '/game') =>
  world.server((change) => waitForPath(change, 'other', frozenAmong(change.unit, root, [path])))

describe('a ticket', () => {
  test('starts nothing, and freezes its paths in its own repository', () => {
    const world = queueWorld({ queuedTickets: 2 })
    world.deposit('game', 'a')
    expect([world.effects, world.queue.due]).toEqual([[], null])
    expect(refusalOf(() => world.deposit('game', 'a'))).toBe('ticket_path_frozen')
    world.deposit('addon', 'a')
    expect(refusalOf(() => world.deposit('game', 'b'))).toBe('queue_full')
  })

  test('enters only once checked and validated, and holds back what depends on it', () => {
    const world = queueWorld()
    world.deposit('game', 'a', { hasCheck: true, needsValidation: true })
    world.deposit('game', 'b', { dependsOn: ['T-1'] })
    world.deposit('game', 'c')
    world.server((change) => checkEnded(change, 'T-1', null, true))
    waitFor(world, 'b')
    expect(world.queue.due).toBeNull()
    world.claim('end-of-day')
    expect(runWaves(world)).toEqual([['T-3', 'game shared']])

    answer(world, 'approve')
    expect(world.queue.due?.trigger).toBe('needed')
    expect(runWaves(world)).toEqual([['T-1', 'T-2', 'game shared']])
  })

  test('takes its dependents with it when it fails its check, is not validated, or its task is abandoned', () => {
    const endings = [
      (world: World) => world.server((change) => checkEnded(change, 'T-1', verbatim('No.'), true)),
      (world: World) => {
        world.server((change) => checkEnded(change, 'T-1', null, true))
        answer(world, 'Too soon')
      },
      (world: World) => world.server((change) => taskAbandoned(change, 'task')),
    ]
    for (const end of endings) {
      const world = queueWorld()
      world.deposit('game', 'a', { hasCheck: true, needsValidation: true })
      world.deposit('game', 'b', { dependsOn: ['T-1'], task: null })
      world.deposit('game', 'c', { dependsOn: ['T-2'], task: null })
      world.deposit('game', 'd', { task: null })
      end(world)
      expect([world.states(), world.queue.asks]).toEqual([['T-4 queued'], []])
      expect(refusalOf(() => world.deposit('game', 'a', { dependsOn: ['T-1'] }))).toBe('ticket_dependency_gone')
      expect(refusalOf(() => world.deposit('game', 'a', { dependsOn: ['T-9'] }))).toBe('ticket_not_found')
    }
  })

  test('cannot be withdrawn by another agent, during its wave, or after it', () => {
    const world = queueWorld()
    world.deposit('addon', 'a')
    const withdrawAs = (task: string) =>
      refusalOf(() => world.act(AGENT, (change) => withdrawTicket(change, 'T-1', text('withdrawn_by_depositor'), task)))
    expect(withdrawAs('other')).toBe('ticket_not_yours')
    world.claim('push')
    world.server((change) => beginWave(change, SITES))
    expect(withdrawAs('task')).toBe('ticket_in_wave')
    world.server((change) => {
      commitMade(change, { commit: 'c1', parent: '', files: [], ledgerLine: null, entries: [] })
      commitLanded(change, null)
    })
    expect(world.states()).toEqual(['T-1 queued'])
    world.server((change) => endWave(change, { confirmed: ['c1'], remaining: [] }))
    expect(withdrawAs('task')).toBe('ticket_committed')
  })
})

describe('waves', () => {
  test('take eight tickets each, in the fixed order, and leave those deposited since', () => {
    const world = queueWorld()
    for (let number = 1; number <= 11; number++) world.deposit(number % 2 ? 'game' : 'addon', `file${number}`)
    world.claim('end-of-day')
    world.deposit('game', 'late')
    expect(runWaves(world)).toEqual([
      ['T-2', 'T-4', 'T-6', 'T-8', 'addon shared', 'game pin', 'T-1', 'T-3', 'T-5', 'T-7', 'game shared'],
      ['T-10', 'addon shared', 'game pin', 'T-9', 'T-11', 'game shared'],
    ])
    expect(world.queue.reports.map(({ id }) => id)).toEqual(['WAVE-20260101-1', 'WAVE-20260101-2'])
    expect([world.states(), world.queue.owedPins]).toEqual([['T-12 queued'], []])
  })

  test('never commit a ticket before its dependency', () => {
    const world = queueWorld()
    world.deposit('addon', 'b', { dependsOn: [world.deposit('game', 'a')] })
    world.claim('push')
    expect(runWaves(world)).toEqual([
      ['T-1', 'game shared'],
      ['T-2', 'addon shared', 'game pin', 'game shared'],
    ])
  })

  test('stop at a refusal with one ask; the trigger still holds, and the pin is still owed', () => {
    const world = queueWorld()
    for (const path of ['a', 'b', 'c']) world.deposit('addon', path)
    world.claim('push')
    runWaves(world, 'T-2')
    world.claim('push', MANAGER)
    runWaves(world, 'T-2')
    expect(world.states()).toEqual(['T-2 queued', 'T-3 queued'])
    expect(world.queue.asks).toMatchObject([{ kind: 'blocked', version: 1, title: { params: { id: 'T-2' } } }])
    expect(world.queue.owedPins).toEqual([{ repo: 'game', on: 'addon', commits: ['addon:T-1'] }])

    answer(world, 'retry')
    expect(runWaves(world)).toEqual([['T-2', 'T-3', 'addon shared', 'game pin', 'game shared']])
    expect(refusalOf(() => world.claim('push', MANAGER))).toBe('wave_not_declared')
  })

  test('go on for whoever waits, once the ticket that stopped them is withdrawn', () => {
    const world = queueWorld()
    for (const path of ['a', 'b']) world.deposit('game', path)
    waitFor(world, 'b')
    runWaves(world, 'T-1')
    waitFor(world, 'b')
    expect(world.queue.due).toBeNull()
    world.person((change) => withdrawTicket(change, 'T-1', verbatim('')))
    expect(world.queue.asks).toEqual([])
    expect(runWaves(world)).toEqual([['T-2', 'game shared']])
  })

  test('take a repository where one stopped last, with those tied to it, and keep its one ask', () => {
    const world = queueWorld({ size: 2 })
    for (const repo of ['addon', 'game']) world.deposit(repo, 'a')
    for (const path of ['a', 'b', 'c', 'd']) world.deposit('blog', path)
    world.claim('end-of-day')
    expect(runWaves(world, 'T-1')).toHaveLength(1)
    const [{ id }] = world.queue.asks

    waitFor(world, 'c', '/blog')
    expect(runWaves(world, 'T-1').map((steps) => steps.join())).toEqual([
      'T-3,T-4',
      'T-5,T-6',
      'T-1,addon shared,game pin,T-2,game shared',
    ])
    expect(world.states()).toEqual(['T-1 queued', 'T-2 queued'])
    expect(world.queue).toMatchObject({ unfinished: 'end-of-day', asks: [{ id, version: 1 }] })
  })

  test.each([
    [[], ['T-1 queued']],
    [['T-1'], ['T-1 queued', 'T-2 queued']],
  ])('go on by themselves for a wait in another repository, unless it depends on the stop: %j', (dependsOn, left) => {
    const world = queueWorld()
    world.deposit('addon', 'a')
    world.deposit('blog', 'a', { dependsOn })
    waitFor(world, 'a', '/blog')
    runWaves(world, 'T-1')
    expect(world.states()).toEqual(left)
  })

  test('put a restore first and alone', () => {
    const world = queueWorld()
    world.deposit('addon', 'a')
    world.deposit('addon', 'b', { restores: 'h0' })
    expect(runWaves(world)).toEqual([['T-2']])
    expect([world.states(), world.queue.owedPins.length]).toEqual([['T-1 queued'], 1])
  })

  test('go on to a restore that was ordered while they were failing', () => {
    const world = queueWorld()
    world.deposit('addon', 'a')
    world.claim('push')
    world.server((change) => beginWave(change, SITES))
    world.deposit('addon', 'b', { restores: 'h0' })
    expect(runWaves(world, 'T-1').at(-1)).toEqual(['T-2'])
    expect(world.queue).toMatchObject({ unfinished: 'push', asks: [{ kind: 'blocked' }] })
  })

  test('refuse pins that go round in a circle', () => {
    const circle = [SITES[0], site('addon', { pins: [{ on: 'game', file: 'pin' }] })]
    expect(refusalOf(() => inPinOrder(circle))).toBe('pins_in_circle')
  })
})

describe('a trigger', () => {
  test('is refused unless it holds', () => {
    const world = queueWorld()
    world.deposit('addon', 'a')
    expect(refusalOf(() => world.claim('needed'))).toBe('wave_not_needed')
    expect(refusalOf(() => world.claim('end-of-day', MANAGER))).toBe('wave_not_declared')
    world.deposit('game', 'b', { dependsOn: ['T-1'] })
    expect(refusalOf(() => world.claim('needed', AGENT))).toBe('forbidden_for_task')
    world.claim('needed', MANAGER)
    expect(world.effects).toEqual(['wave'])
  })

  test('comes at the end of each day that has work waiting, even one that was missed', () => {
    const world = queueWorld()
    world.server(() => null)
    expect(world.deadlineAt).toBeNull()
    world.deposit('game', 'a')
    expect(world.deadlineAt).toBe(world.now + 9 * HOUR)
    world.now += DAY
    world.server(() => null)
    expect([world.queue.due?.trigger, world.deadlineAt]).toEqual(['end-of-day', world.now + 9 * HOUR])
    runWaves(world)
    expect(world.deadlineAt).toBeNull()

    const never = queueWorld({ endOfDay: null })
    never.deposit('game', 'a')
    expect(never.deadlineAt).toBeNull()
  })
})

describe('shared files', () => {
  test('know each line once, whatever its ending or place', () => {
    expect(linesBeyond('new\r\nb\r\n\r\na\r\nnew\r\n', ['a\nb', 'new'])).toEqual(['new'])
    expect(asAppendix('a\r\nb', 'c\nd')).toBe('\r\nc\r\nd\r\n')
  })

  test('give change ids that go on from those already written, and never twice', () => {
    const world = queueWorld()
    const highest = highestChange('C-', ['C-7 and C-41, not RFC-900', 'C-12'])
    const ids = [highest, 0, highest].map((above) => world.server((change) => reserveChange(change, 'C-', above)))
    expect(ids).toEqual(['C-42', 'C-43', 'C-44'])
  })
})
