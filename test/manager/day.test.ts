import { expect, test } from 'vitest'
import { patrolKind } from '../../src/app/manager/background/patrol-unit.ts'
import { readUnit } from '../../src/app/units/changes.ts'
import { PATROL_ID } from '../../src/rules/following/patrol.ts'
import { inboxTitles, noticesOf, outcomes, puppet, use } from '../support/background.ts'
import { startManagedVigie } from '../support/manager.ts'
import { underMovedClock } from '../support/moved-clock.ts'
import { script } from '../support/shell-tasks.ts'
import { HOUR } from '../support/task-world.ts'

const QUESTION = 'Which Node version do we target?'

test('a day of 25 tasks calls no model for milestones or quiet patrols, and shows no question twice', async () => {
  const { vigie, manager } = await startManagedVigie('claude', { config: { maxRunning: 25 } })
  const clock = await underMovedClock(vigie)
  const patrolsMade = async () => (await readUnit(clock.app().store.db, patrolKind, PATROL_ID)).made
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

  async function work(name: string) {
    const task = await puppet(vigie, `${script.commit(name)}; echo committed`)
    for (const text of ['Read the code', 'Wrote the tests', 'Tests pass']) await task.report('milestone', { text })
    await expect.poll(() => vigie.screen(task.id)).toContain('committed')
    return task
  }

  async function finish(task: Awaited<ReturnType<typeof work>>) {
    await task.report('finish', { summary: 'Done' })
    await vigie.ask(task.id, 'merge')
  }

  const plainWork = (count: number) =>
    Promise.all(Array.from({ length: count }, async (_, index) => finish(await work(`${hours}-${index}.txt`))))

  for (const count of [6, 6, 5]) {
    await plainWork(count)
    await pass(3)
  }
  expect(lanes()).toEqual([])

  const [first, second] = await Promise.all([work('first'), work('second')])
  await first.ask(QUESTION, ['20', '22'])
  await turnEnds(first.id)
  const joining = manager.next('task', [use('join_question', { ask: second.askId(1), to: first.askId(1) })])
  await second.ask('What Node version?')
  expect([outcomes(await joining), (await joining).prompt]).toEqual([['ok'], expect.stringContaining(QUESTION)])
  await turnEnds(second.id)

  const third = await puppet(vigie, `${script.commit('third')}; echo 'Node 20 or 22?'`)
  await expect.poll(() => vigie.screen(third.id)).toContain('Node 20 or 22?')
  const noticed = manager.next('patrol', [
    use('put_question', { on: third.id, question: 'Node 20 or 22?', sameAs: first.askId(1) }),
  ])
  await pass(1)
  expect([outcomes(await noticed), (await noticed).prompt.match(/^## Task|^Node 20 or 22\?/gm)]).toEqual([
    ['ok'],
    ['## Task', 'Node 20 or 22?'],
  ])

  await pass(1)
  await clock.restart()
  await pass(2)
  const aboutFirst = (await noticesOf(vigie, 'question')).filter(({ subject }) => subject.id !== second.id)
  expect([lanes(), aboutFirst.length]).toEqual([['task', 'task', 'patrol'], 1])
  expect((await inboxTitles(vigie)).filter((title) => !title.startsWith('Certified'))).toEqual([QUESTION])

  await first.answer(1, '22')
  for (const task of [first, second, third]) {
    await task.hears('My answer')
    expect(vigie.heard(task.id).match(/My answer.*: 22/g)).toHaveLength(1)
    await finish(task)
  }
  await plainWork(5)
  await pass(24 - hours)
  expect([(await vigie.call('GET /api/tasks', {})).items.length, lanes()]).toEqual([25, ['task', 'task', 'patrol']])
})
