import { expect, test } from 'vitest'
import { goalTask, goalWorld } from '../../../test/support/goal-world.ts'
import { refusalOf } from '../../../test/support/task-world.ts'
import type { HostedPrReading } from '../prs/hosted.ts'
import { verbatim } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import { branchMoved } from './branch.ts'
import { declareCompletion, landingRead, nothingToMerge, reopenGoal } from './completion.ts'
import { taskChanged } from './events.ts'
import { remarksRead, remarksVersion } from './feedback.ts'
import type { GoalTask } from './membership.ts'
import { forgeRefused, mergeEnqueued, prClosed, prMerged, prOffered, prRead, publishFailed } from './pr.ts'

type World = ReturnType<typeof goalWorld>

const HEAD = 'a'.repeat(40)
const READING: HostedPrReading = {
  ...{ repo: 'github.com/acme/app', number: 1, url: 'https://github.com/acme/app/pull/1', title: 'Greet' },
  ...{ state: 'open', head: HEAD, branch: 'vigie/goal', source: 'github.com/acme/app', base: 'main' },
  ...{ mergeCommit: null, enqueued: false, checks: 'none', conflicts: false, discussion: '' },
}

function declare(world: World, claim: object = {}, tasks: object[] = []) {
  const whole = { commit: HEAD, checks: ['Tested'], forPerson: [], ...claim }
  return world.manager((change) => declareCompletion(change, whole, HEAD, tasks as GoalTask[]))
}

function offered(reading: HostedPrReading | null = READING, setup: Parameters<typeof goalWorld>[0] = {}) {
  const world = goalWorld(setup)
  world.server((change) => branchMoved(change, HEAD, { title: 'Greet', commit: HEAD }))
  declare(world)
  world.server((change) => prOffered(change, HEAD, reading, setup.mainMerge === 'auto'))
  return world
}

const read = (world: World, fields: Partial<HostedPrReading>) =>
  world.server((change) => prRead(change, { ...READING, ...fields }, world.now))
const titles = (world: World) => world.openAsks().map(({ title }) => inWords(title))

test('a completion names the head, checks each criterion, waits for every task, and is made once', () => {
  const world = goalWorld()
  expect(refusalOf(() => declare(world, { commit: 'bbbbbbb' }))).toBe('goal_other_commit')
  expect(refusalOf(() => declare(world, { checks: [] }))).toBe('goal_checks_missing')
  expect(refusalOf(() => declare(world, {}, [goalTask().task]))).toBe('goal_tasks_unended')
  expect(refusalOf(() => declare(goalWorld({ baseCommit: HEAD })))).toBe('goal_no_work')
  expect([declare(world), declare(world), world.goal.progress]).toEqual([true, false, 'awaiting_merge'])
})

test('a merge is not completion, which only git shows', () => {
  const world = offered()
  world.answer('merge')
  world.server((change) => prMerged(change, HEAD, 'm1'))
  expect(world.goal.progress).toBe('awaiting_merge')
  world.server((change) => landingRead(change, HEAD, 'm1', []))
  expect(world.goal).toMatchObject({ progress: 'completed', asks: [], events: [] })
})

test('its PR is still read after the clock is set back', () => {
  const world = offered()
  world.now -= 3_600_000
  read(world, { checks: 'failing' })
  expect(world.goal.pr).toMatchObject({ checkedAt: world.now, hosted: { checks: 'failing' } })
})

test('a refused merge is offered again with its reason, and so is one that leaves the queue', () => {
  const world = offered()
  world.answer('merge')
  world.server((change) => forgeRefused(change, verbatim('A review is required')))
  expect(world.openAsks()).toMatchObject([{ version: 2, problem: verbatim('A review is required') }])
  world.answer('merge')
  world.server(mergeEnqueued)
  expect(world.openAsks()).toEqual([])
  read(world, { enqueued: false })
  expect(world.openAsks()).toHaveLength(1)
})

test('the ask says when the PR’s head is not the one that was checked, and what a draft lacks', () => {
  const world = offered()
  expect(titles(world)).toEqual(['Goal reached: merge PR #1 into main (aaaaaaaa)'])
  read(world, { head: 'b'.repeat(40) })
  expect(titles(world)).toEqual(['Not checked against the goal: merge PR #1 into main (bbbbbbbb)'])
  read(world, { state: 'draft' })
  expect(titles(world)).toEqual(['Goal reached, but PR #1 is a draft: mark it ready for review'])
  read(world, { state: 'open' })
  expect(titles(world)).toEqual(['Goal reached: merge PR #1 into main (aaaaaaaa)'])
})

test('a new head is offered once the PR describes it, or once that has failed', () => {
  const next = 'b'.repeat(40)
  const republishing = () => {
    const world = offered()
    world.server((change) => reopenGoal(change, verbatim('One more thing')))
    world.server((change) => branchMoved(change, next, { title: 'More', commit: next }))
    world.manager((change) => declareCompletion(change, { commit: next, checks: ['Tested'], forPerson: [] }, next, []))
    read(world, { head: next })
    return world
  }
  const reached = 'Goal reached: merge PR #1 into main (bbbbbbbb)'
  const described = republishing()
  expect(titles(described)).not.toContain(reached)
  described.server((change) => prOffered(change, next, { ...READING, head: next }, false))
  expect(titles(described)).toEqual([reached])

  const failed = republishing()
  failed.server((change) => publishFailed(change, verbatim('GitHub is down')))
  read(failed, { head: next })
  expect(titles(failed)).toContain(reached)
})

test.each(['Say goodbye too', null])('a draft’s ask that is answered with %s hands the goal back', (words) => {
  const world = offered({ ...READING, state: 'draft' })
  world.answer(words)
  expect(world.goal).toMatchObject({ progress: 'open', pr: { state: 'draft' }, asks: [] })
  expect(world.goal.events.at(-1).said).toBe(words)
})

test('a new task opens the goal again, and withdraws a local PR, whose branch is about to move', () => {
  const world = offered(null)
  world.server((change) => taskChanged(change, null, goalTask().task))
  expect(world.goal).toMatchObject({ progress: 'open', completion: null, pr: { state: 'draft' }, asks: [] })
})

test('`auto` merges with no ask, but never what a person has turned down', () => {
  const world = offered(READING, { mainMerge: 'auto' })
  expect(world.goal).toMatchObject({ pr: { merging: HEAD }, asks: [] })
  world.server((change) => forgeRefused(change, verbatim('A review is required')))
  world.answer('Say goodbye too')
  expect(world.goal).toMatchObject({ progress: 'open', mainMerge: 'approve' })
  expect(world.goal.events.at(-1).said).toBe('Say goodbye too')
})

test('closing the ask closes the PR only on the forge’s answer', () => {
  const world = offered()
  world.answer(null)
  expect([world.goal.pr.state, world.effects.includes('goal_pr'), world.openAsks()]).toEqual(['open', true, []])
  world.server((change) => prClosed(change, verbatim('Closed')))
  expect([world.goal.progress, world.events().at(-1)]).toEqual(['open', 'goal_event_pr_closed'])
})

test('a goal that changes nothing is accepted by a person', () => {
  const world = goalWorld()
  declare(world)
  world.server(nothingToMerge)
  expect(world.goal.progress).toBe('awaiting_merge')
  world.answer('accept')
  expect(world.goal.progress).toBe('completed')
})

test('each of the PR’s troubles goes to the manager once, and after three rounds to a person', () => {
  const world = offered()
  const comment = (id: number) =>
    ({ kind: 'comment', id: `${id}`, author: 'ada', body: 'No', path: null, line: null }) as const
  for (const ids of [[1], [1], [1, 2], [3], [4], [5]])
    world.server((change) => remarksRead(change, remarksVersion(change.unit.pr), ids.map(comment)))
  expect(world.events().filter((code) => code === 'goal_event_pr_troubles')).toHaveLength(3)
  expect(world.openAsks().map(({ kind }) => kind)).toEqual(['merge', 'blocked'])
})

test('a head that no integration made is never merged without a person', () => {
  const world = goalWorld({ mainMerge: 'auto' })
  declare(world)
  world.server((change) => prOffered(change, HEAD, READING, true))
  expect([world.goal.pr.merging, world.openAsks().map(({ kind }) => kind)]).toEqual([null, ['merge']])
})
