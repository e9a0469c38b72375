import { describe, expect, test } from 'vitest'
import {
  COMMAND_AGENT,
  certifiedTask,
  evidence,
  HOUR,
  MINUTE,
  refusalOf,
  runningTask,
  type TaskWorld,
} from '../../../test/support/task-world.ts'
import { outputWritten } from '../tasks/agent-facts.ts'
import { abandonTask } from '../tasks/ending.ts'
import { acceptTask, requestChanges } from '../tasks/person.ts'
import { reportFiles } from '../tasks/reports.ts'
import { evidenceGathered, headRead } from './certification.ts'

function refused(world: TaskWorld, times: number) {
  for (let count = 0; count < times; count++) {
    world.deliver()
    world.finish()
    world.judge(evidence({ commits: [], dirty: ['a.ts'] }))
  }
  return world
}

function deliverFile(world: TaskWorld, name: string) {
  world.agent((change) => reportFiles(change, [{ name, source: `/${name}`, sha256: 'f'.repeat(64), bytes: 1 }]))
}

function researched() {
  const world = runningTask()
  deliverFile(world, 'report.md')
  world.finish()
  world.judge(evidence({ commits: [] }, { files: [{ name: 'report.md', state: 'intact' }] }))
  return world
}

test('finish starts certification, and the certificate comes with its ask in one step', () => {
  const world = runningTask()
  expect(world.finish()).toBe(true)
  expect([world.effects, world.why()]).toEqual([['certify'], 'Checking the result'])
  world.judge()
  expect([world.label(), world.why()]).toEqual(['needs_you', 'Certified: merge 1 commit into main (c1)'])
  expect(world.messages()).toMatchObject([{ purpose: 'verdict', sender: { kind: 'server' } }])
})

test('finish is ignored while a certificate stands', () => {
  const world = certifiedTask()
  expect(world.finish('Again')).toBe(false)
  expect([world.task.finish?.summary, world.open('merge').version]).toEqual(['Greeted', 1])
})

test('evidence is dropped if the agent has finished again, or the task has ended, since it was gathered', () => {
  const world = runningTask()
  world.finish()
  world.finish()
  world.server((change) => evidenceGathered(change, 1, evidence(), true))
  expect(world.task).toMatchObject({ certifying: true, certificate: null })
  world.person(abandonTask)
  world.judge()
  expect([world.task.certificate, world.asks()]).toEqual([null, []])
})

describe('a refusal', () => {
  test('tells the agent each failed check and its remedy, and troubles nobody', () => {
    const world = refused(runningTask(), 1)
    expect(world.messages()[0].text).toMatch(/deliverable: .*Commit the work.*\n- worktree: .*a\.ts\. Commit or remove/)
    expect([world.asks(), world.task.finish]).toEqual([[], null])
  })

  test('for the third time in a row is a blocked ask, and does not wake the agent', () => {
    const world = refused(runningTask(), 2)
    expect(world.asks()).toEqual([])
    refused(world, 1)
    expect([world.why(), world.send()]).toEqual(['Its certificate was refused 3 times in a row', null])
  })

  test.each([
    ['retry', 'nudge'],
    ['Commit a.ts too', 'words'],
  ])('answered with “%s” gives the agent three more tries', (answer, purpose) => {
    const world = refused(runningTask(), 3)
    world.answer(world.open('blocked'), answer)
    expect([world.task.attempt, world.messages().at(-1)?.purpose]).toEqual([2, purpose])
    expect(refused(world, 2).openKinds()).toEqual([])
  })

  test('has its ask closed by another finish, and its count reset by a certificate', () => {
    const world = refused(runningTask(), 3)
    world.finish()
    world.judge()
    expect([world.openKinds(), world.task.refusals]).toEqual([['merge'], 0])
  })

  test('has its ask closed by an acceptance, though a PR is still to be merged', () => {
    const world = certifiedTask()
    world.commit('c2')
    refused(world, 3).person(acceptTask)
    expect(world.openKinds()).toEqual(['merge'])
  })
})

describe('a later commit', () => {
  test('voids the certificate, which is made again once the turn is over', () => {
    const world = certifiedTask()
    world.turn(true)
    world.commit('c2')
    world.pass(HOUR)
    expect([world.why(), world.task.certifying]).toEqual(['Not certified: merge c2 into main', false])
    world.turn(false)
    expect(world.effects).toContain('certify')
    world.judge(evidence({ head: 'c2' }))
    expect([world.why(), world.asks().length, world.task.prs.length]).toEqual([
      'Certified: merge 1 commit into main (c2)',
      1,
      1,
    ])
  })

  test('by an agent with no turns is certified once it is quiet', () => {
    const world = certifiedTask({ traits: COMMAND_AGENT })
    world.pass(HOUR)
    world.server((change) => outputWritten(change, 'terminal', world.now))
    world.commit('c2')
    world.pass(3 * MINUTE - 1)
    expect(world.task.certifying).toBe(false)
    world.pass(1)
    expect(world.task.certifying).toBe(true)
  })

  test('closes the review, and withdraws the news of the certificate', () => {
    const world = researched()
    world.turn(true)
    world.commit('c2')
    expect([world.openKinds(), world.messages()[0].status]).toEqual([[], 'withdrawn'])
  })
})

describe('with no PR', () => {
  test('one review ask offers Accept, Abandon and Request changes, and another file is a new version', () => {
    const world = researched()
    expect(world.offer(world.open('review'))).toMatchObject({ verbs: ['accept', 'abandon'], reply: 'request_changes' })
    deliverFile(world, 'data.csv')
    expect([world.why(), world.open('review').version]).toEqual(['Certified: review 2 delivered files', 2])
  })

  test.each([
    ['accept', 'done'],
    ['abandon', 'abandoned'],
  ])('%s makes it %s', (answer, label) => {
    const world = researched()
    world.answer(world.open('review'), answer)
    expect(world.label()).toBe(label)
  })

  test('a request for changes is sent, and reopens the task', () => {
    const world = researched()
    world.answer(world.open('review'), 'Add sources')
    expect(world.task).toMatchObject({ finish: null, certificate: null })
    expect(world.messages()).toMatchObject([{ status: 'withdrawn' }, { text: expect.stringContaining('Add sources') }])
  })

  test('commits go to review where the repository opens no PR, and merging them by hand accepts', () => {
    const world = runningTask()
    world.finish()
    world.judge(evidence(), false)
    expect(world.why()).toBe('Certified: review 1 commit')
    world.server((change) => headRead(change, 'c1', true))
    expect([world.label(), world.why()]).toEqual(['done', 'Its work is already merged'])
  })
})

test('a person can accept at any time, and it shows as unverified', () => {
  const world = runningTask()
  expect(refusalOf(() => world.person((change) => requestChanges(change, 'More')))).toBe('task_not_finished')
  world.person(acceptTask)
  expect([world.label(), world.why()]).toEqual(['done', 'Accepted by you, unverified'])
})
