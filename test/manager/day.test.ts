import { expect, test } from 'vitest'
import { patrolKind } from '../../src/app/manager/background/patrol-unit.ts'
import { readTask } from '../../src/app/read-task.ts'
import { readUnit } from '../../src/app/units/changes.ts'
import { PATROL_ID } from '../../src/rules/following/patrol.ts'
import { inboxTitles, noticesOf, outcomes, puppet } from '../support/background.ts'
import { use } from '../support/chat.ts'
import { makeRepo } from '../support/git.ts'
import { startManagedVigie } from '../support/manager.ts'
import { underMovedClock } from '../support/moved-clock.ts'
import { sharedSetup } from '../support/shared-checkout.ts'
import { script } from '../support/shell-tasks.ts'
import { HOUR } from '../support/task-world.ts'

const QUESTION = 'Which Node version do we target?'

test('a day of 25 tasks calls no model for milestones or quiet patrols, and shows no question twice', async () => {
  // A worktree costs a hundred runs of git a task, and changes nothing for the manager, so only one task has one.
  const setup = sharedSetup('', { 'notes.md': 'Notes' }, { maxRunning: 25, timings: { joinWithin: '1h' } })
  const { vigie, manager } = await startManagedVigie('claude', setup)
  const clock = await underMovedClock(vigie)
  const patrolsMade = async () => (await readUnit(clock.app().store.db, patrolKind, PATROL_ID)).made
  const stored = (id: string) => readTask(clock.app(), id)
  const turnEnds = (id: string) => clock.app().jobs.finished(id, 'follow')
  const lanes = () => manager.turns().map(({ lane }) => lane)
  let hours = 0

  async function pass(count: number) {
    for (const end = hours + count; hours < end; hours++) {
      await clock.app().jobs.finished(PATROL_ID, 'patrol')
      const before = await patrolsMade()
      clock.skip(HOUR)
      await expect.poll(patrolsMade, { interval: 10 }).toBe(before + 1)
      const titles = await inboxTitles(vigie)
      expect(titles.filter((title) => title.includes('Node')).length).toBeLessThan(2)
    }
  }

  const waitsFor = (id: string, kind: string) =>
    expect.poll(() => stored(id)).toMatchObject({ certificate: { verified: true }, asks: [{ kind }] })

  async function work() {
    const task = await puppet(vigie)
    for (const text of ['Read the code', 'Wrote the tests', 'Tests pass']) await task.report('milestone', { text })
    return task
  }

  async function finish(task: Awaited<ReturnType<typeof work>>) {
    await task.report('deliver', { paths: ['notes.md'] })
    await task.report('finish', { summary: 'Done' })
    await waitsFor(task.id, 'review')
  }

  const plainWork = (count: number) => Promise.all(Array.from({ length: count }, async () => finish(await work())))

  await vigie.call('POST /api/repos', { path: makeRepo(vigie.folder, { name: 'site' }) })
  const merging = await vigie.launch({ repo: 'site', prompt: `${script.commit('a.txt')}; ${script.finish}` })
  await waitsFor(merging.id, 'merge')
  for (const count of [6, 5, 5]) {
    await plainWork(count)
    await pass(3)
  }
  expect(lanes()).toEqual([])

  const [first, second] = await Promise.all([work(), work()])
  await first.ask(QUESTION, ['20', '22'])
  expect(await noticesOf(vigie, 'question')).toHaveLength(1)
  await turnEnds(first.id)
  const joining = manager.next('task', [use('join_question', { ask: second.askId(1), to: first.askId(1) })])
  await second.ask('What Node version?')
  expect([outcomes(await joining), (await joining).prompt]).toEqual([['ok'], expect.stringContaining(QUESTION)])
  await turnEnds(second.id)

  const third = await puppet(vigie, `echo 'Node 20 or 22?'`)
  await expect.poll(() => vigie.screen(third.id)).toContain('Node 20 or 22?')
  await expect.poll(() => stored(third.id)).toMatchObject({ session: { phase: 'running' } })
  const noticed = manager.next('patrol', [
    use('put_question', { on: third.id, question: 'Node 20 or 22?', sameAs: first.askId(1) }),
  ])
  // Its output may be noticed only as the first hour ends.
  await pass(2)
  expect([outcomes(await noticed), (await noticed).prompt.match(/^## Task|^Node 20 or 22\?/gm)]).toEqual([
    ['ok'],
    ['## Task', 'Node 20 or 22?'],
  ])

  await clock.restart()
  await pass(2)
  expect(lanes()).toEqual(['task', 'task', 'patrol'])
  const titles = await inboxTitles(vigie)
  expect([titles.length, titles.filter((title) => title.includes('Node'))]).toEqual([18, [QUESTION]])

  await first.answer(1, '22')
  for (const task of [first, second, third]) {
    await task.hears('My answer')
    expect(vigie.heard(task.id).match(/My answer.*: 22/g)).toHaveLength(1)
    await finish(task)
  }
  await plainWork(5)
  await pass(24 - hours)
  expect(await noticesOf(vigie, 'question')).toMatchObject([{ heading: QUESTION }])
  expect([(await vigie.call('GET /api/tasks', {})).items.length, lanes()]).toEqual([25, ['task', 'task', 'patrol']])
})
