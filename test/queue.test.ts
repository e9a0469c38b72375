import { expect, test } from 'vitest'
import { launchScript, script } from './support/shell-tasks.ts'
import { startVigie } from './support/vigie.ts'

test('tasks wait for a slot in order, through a restart; one that waits on a person holds none', async () => {
  const vigie = await startVigie({ config: { maxRunning: 1 } })
  const first = await launchScript(vigie, script.awaits('Ask me'), 'vigie report ask "Which colour?"')
  const [second, third] = [await launchScript(vigie, 'true'), await launchScript(vigie, 'true')]
  await vigie.until(first.id, { session: 'running' })
  await vigie.kill()
  await vigie.start()
  expect(await vigie.task(second.id)).toMatchObject({ label: 'queued', why: 'Waits for a free slot' })

  await vigie.tell(first.id, 'Ask me')
  await vigie.until(second.id, { session: 'running' })
  expect((await vigie.task(third.id)).label).toBe('queued')
  await vigie.call('POST /api/tasks/{id}/start', { id: third.id })
  await vigie.until(third.id, { session: 'running' })
})

test('an idle task holds no slot', async () => {
  const vigie = await startVigie({ config: { maxRunning: 1, timings: { idleAfter: '1s' } } })
  const [first, second] = [await launchScript(vigie, 'true'), await launchScript(vigie, 'true')]
  await vigie.until(second.id, { session: 'running' })
  await vigie.until(first.id, { label: 'idle' })
})

test('a task starts when its dependency is done, from a base that holds that work', async () => {
  const vigie = await startVigie()
  const schema = await vigie.launch({ title: 'Schema', prompt: `${script.commit('schema.sql')}; ${script.finish}` })
  const { id } = await vigie.launch({ prompt: 'vigie report milestone "Found $(ls *.sql)"', dependsOn: [schema.id] })
  const merge = await vigie.ask(schema.id, 'merge')
  expect(await vigie.task(id)).toMatchObject({ label: 'queued', why: 'Waits for “Schema”' })
  await vigie.answer(merge, 'merge')
  await vigie.until(id, { milestone: { text: 'Found schema.sql' } })
})

test('an abandoned dependency is a blocked ask, which can start the task anyway', async () => {
  const vigie = await startVigie()
  const schema = await vigie.launch({ title: 'Schema', prompt: 'true' })
  const { id } = await vigie.launch({ prompt: 'true', dependsOn: [schema.id] })
  await vigie.call('POST /api/tasks/{id}/abandon', { id: schema.id })
  await vigie.answer(await vigie.ask(id, 'blocked'), 'start')
  await vigie.until(id, { session: 'running', asks: [] })
})
