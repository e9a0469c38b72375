import { describe, expect, test } from 'vitest'
import { certifiedTask, evidence, refusalOf, type TaskWorld } from '../../../test/support/task-world.ts'
import { abandonTask } from '../tasks/ending.ts'
import { acceptTask, requestChanges } from '../tasks/person.ts'
import { text } from '../text/text.ts'
import type { PrReading } from './pr.ts'
import { mergeRefused, prRead, unlinkPr } from './prs.ts'

const read = (world: TaskWorld, reading: PrReading) => world.server((change) => prRead(change, 'task-pr1', reading))

function merging(world = certifiedTask()) {
  world.answer(world.open('merge'), 'merge')
  return world
}

describe('a merge from Vigie', () => {
  test('is not made until the forge says so', () => {
    const world = merging()
    expect([world.effects, world.why(), world.task.prs[0].state]).toEqual([['merge'], 'Merging', 'open'])
    world.merged()
    expect([world.label(), world.why(), world.task.asks]).toEqual(['done', 'Merged into main as m1', []])
  })

  test('is refused if the head has moved since the person looked', () => {
    const world = certifiedTask()
    const seen = world.open('merge')
    world.commit('c2')
    expect(refusalOf(() => world.answer(seen, 'merge'))).toBe('ask_stale')
  })

  test('that the forge refuses is offered again, with the reason', () => {
    const world = merging()
    world.server((change) => mergeRefused(change, 'task-pr1', text('forge_base_keeps_moving')))
    read(world, { state: 'open', head: 'c1' })
    expect(world.asks()).toMatchObject([{ status: 'open', version: 2, problem: { code: 'forge_base_keeps_moving' } }])
  })

  test('of a head that is not certified shows as unverified', () => {
    const world = certifiedTask()
    world.turn(true)
    world.commit('c2')
    merging(world).merged()
    expect(world.why()).toBe('Merged into main as m1, unverified')
  })

  test('cannot be overtaken while it is under way', () => {
    const world = certifiedTask()
    const earlier = world.open('merge')
    world.person((change) => requestChanges(change, 'Shorter'))
    world.finish()
    world.judge()
    merging(world)
    const acts = [
      () => world.person(abandonTask),
      () => world.person((change) => requestChanges(change, 'Wait')),
      () => world.person((change) => unlinkPr(change, 'task-pr1')),
    ]
    expect(acts.map(refusalOf)).toEqual(Array(3).fill('merge_under_way'))
    expect(refusalOf(() => world.reopen(earlier))).toBe('ask_still_open')
  })

  test('does not strand a commit that was certified meanwhile', () => {
    const world = certifiedTask()
    world.commit('c2')
    merging(world).judge(evidence({ head: 'c3' }))
    world.merged()
    world.judge(evidence({ head: 'c3' }))
    expect(world.why()).toBe('Certified: merge 1 commit into main (c3)')
  })
})

test('a merge made elsewhere closes the ask and accepts; reopened, the ask offers Close only', () => {
  const world = certifiedTask()
  const ask = world.open('merge')
  read(world, { state: 'merged', head: 'c1', mergeCommit: 'm1' })
  expect([world.label(), world.reopen(ask)]).toEqual(['done', 'pr_merged'])
  expect(world.offer(ask)).toEqual({ verbs: [], reply: null, terminal: false })
  world.close(world.latest(ask))
  expect(world.task.prs[0].state).toBe('merged')
})

test.each<[string, (world: TaskWorld) => unknown]>([
  ['closed on the forge', (world) => read(world, { state: 'closed', head: 'c1' })],
  ['closed with its ask', (world) => world.close(world.open('merge'))],
  ['unlinked', (world) => world.person((change) => unlinkPr(change, 'task-pr1'))],
])('a PR that is %s does not end the task, which goes to review', (_, happen) => {
  const world = certifiedTask()
  happen(world)
  expect(world.openKinds()).toEqual(['review'])
})

describe.each<[string, (world: TaskWorld) => unknown]>([
  ['closed with its ask', (world) => world.close(world.open('merge'))],
  ['unlinked', (world) => world.person((change) => unlinkPr(change, 'task-pr1'))],
])('once a PR that was %s has a successor', (_, happen) => {
  function replacePr(world: TaskWorld) {
    world.person((change) => requestChanges(change, 'Shorter'))
    world.commit('c2')
    world.finish()
    world.judge(evidence({ head: 'c2' }))
  }

  test('its reopened ask closes, so that the branch is asked about once', () => {
    const world = certifiedTask()
    const former = world.open('merge')
    happen(world)
    world.reopen(former)
    replacePr(world)
    expect(world.latest(former).ending?.why.code).toBe('ended_pr_replaced')
    expect([world.openKinds(), world.open('merge').ref]).toEqual([['merge'], 'task-pr2'])
  })

  test('its ask cannot be reopened', () => {
    const world = certifiedTask()
    const former = world.open('merge')
    happen(world)
    replacePr(world)
    expect(refusalOf(() => world.reopen(former))).toBe('ask_pr_replaced')
  })
})

test('a request for changes makes the PR a draft with no ask, until the next certificate', () => {
  const world = certifiedTask()
  world.person((change) => requestChanges(change, 'Shorter'))
  world.commit('c2')
  expect([world.task.prs[0].state, world.openKinds()]).toEqual(['draft', []])
  world.finish()
  world.judge(evidence({ head: 'c2' }))
  expect([world.task.prs, world.openKinds()]).toMatchObject([[{ state: 'open', head: 'c2' }], ['merge']])
})

test('an accepted task is done only when its PR is settled', () => {
  const world = certifiedTask()
  world.person(acceptTask)
  expect(world.label()).toBe('needs_you')
  world.close(world.open('merge'))
  expect([world.label(), world.why()]).toEqual(['done', 'Accepted by you'])
})

test('abandoning closes the PR and its ask', () => {
  const world = certifiedTask()
  world.person(abandonTask)
  expect([world.task.prs[0].state, world.openKinds()]).toEqual(['closed', []])
})

describe('a conflict on the local forge', () => {
  function conflict(world: TaskWorld) {
    merging(world).server((change) => mergeRefused(change, 'task-pr1', text('forge_conflicts')))
    return world.messages().filter(({ purpose }) => purpose === 'feedback')
  }

  test('goes to the agent once for each head, and to a person after three rounds', () => {
    const world = certifiedTask()
    conflict(world)
    expect(conflict(world)).toMatchObject([{ text: expect.stringContaining('conflicts with main') }])
    const counts = ['c2', 'c3', 'c4'].map((head) => {
      world.commit(head)
      world.judge(evidence({ head }))
      return conflict(world).length
    })
    expect([counts, world.why()]).toEqual([[2, 3, 3], 'Its branch keeps conflicting with main'])
    world.commit('c5')
    expect(world.openKinds()).toEqual(['merge'])
  })
})
