import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startSlack } from '../support/channels/slack.ts'
import { deferred } from '../support/deferred.ts'
import { nameOf, startNodes } from '../support/nodes.ts'
import { withPostgres } from '../support/postgres.ts'
import { launchScript } from '../support/shell-tasks.ts'
import { startVigie } from '../support/vigie.ts'

const postgres = withPostgres()
const QUICK = { nodeBeatEvery: '500ms', nodeSilentAfter: '5s', sweepEvery: '3s' }

test('killing a node and crashing PostgreSQL under load loses no answer and launches nothing twice', async () => {
  const { nodes, named } = await startNodes(postgres(), 3, { timings: QUICK })
  const [steady, doomed, third] = nodes
  const starts = join(steady.folder, 'starts')
  const launch = (node) => launchScript(node, `echo $VIGIE_TASK >> ${starts}`, 'vigie report ask Which')
  const early = await Promise.all(nodes.flatMap((node) => [launch(node), launch(node)]))
  const asks = await Promise.all(early.map(({ id }) => steady.ask(id, 'question')))

  const launched = await Promise.all([launch(doomed), launch(steady), launch(third)])
  await doomed.kill()
  const answering = asks.map((ask, index) => [steady, third][index % 2].answer(ask, `Answer ${ask.taskId}`))
  const launching = [launch(steady), launch(third), launch(steady)]
  const acknowledged = Promise.allSettled(answering)
  const created = Promise.allSettled(launching)
  await Promise.race(answering)
  await postgres().crash()
  await postgres().start()
  // A request that the crash failed says so, and is made again.
  for (const [index, { status }] of (await acknowledged).entries())
    if (status === 'rejected') await steady.answer(asks[index], `Answer ${asks[index].taskId}`)
  const late = (await created).flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []))

  const tasks = await Promise.all(early.map(({ id }) => steady.task(id)))
  const stranded = tasks.find(({ host }) => host === nameOf(doomed))
  await steady.until(stranded.id, { why: expect.stringContaining('Host unreachable since'), host: nameOf(doomed) })
  await doomed.start()
  for (const { id } of [...launched, ...late]) await third.ask(id, 'question')
  for (const { id, host } of tasks) {
    await third.until(id, { messages: [{ status: 'sent' }], notices: [] })
    await expect
      .poll(() =>
        named(host)
          .heard(id)
          .match(/Answer \w+/g),
      )
      .toEqual([`Answer ${id}`])
  }
  const all = (await steady.call('GET /api/tasks')).items.map(({ id }) => id)
  expect(readFileSync(starts, 'utf8').trim().split('\n').sort()).toEqual(all.sort())
})

test('work tied to no host is taken over from a dead node; its task starts elsewhere only when a person says so', async () => {
  const slack = await startSlack()
  const { nodes, database } = await startNodes(postgres(), 1, {
    timings: QUICK,
    slack: { webhookUrl: slack.settings.webhookUrl },
  })
  const [doomed] = nodes
  const [asked, held] = [deferred(), deferred()]
  slack.failures.push({ status: 500, body: '', asked: asked.resolve, until: held.promise })
  const { id } = await launchScript(doomed, 'vigie report ask Which')
  await asked.promise
  const config = { database, timings: QUICK, slack: { webhookUrl: slack.settings.webhookUrl } }
  const survivor = await startVigie({ cloneOf: doomed.repo, config })
  await expect(survivor.call('POST /api/tasks/{id}/start-elsewhere', { id })).rejects.toMatchObject({
    code: 'task_host_reachable',
  })
  await doomed.kill()
  held.resolve()

  await expect.poll(() => slack.messages).toMatchObject([{ text: expect.stringContaining('Which') }])
  await survivor.until(id, {
    notices: [expect.stringContaining('unreachable since')],
    can: expect.arrayContaining(['start-elsewhere']),
  })
  expect(await survivor.tmux.panes()).toEqual([])
  await expect(survivor.call('DELETE /api/nodes/{name}', { name: nameOf(doomed) })).rejects.toMatchObject({
    code: 'node_in_use',
  })
  const successor = await survivor.call('POST /api/tasks/{id}/start-elsewhere', { id })
  await survivor.until(successor.id, { host: nameOf(survivor), asks: [{ title: 'Which' }] })
  expect(await survivor.task(id)).toMatchObject({ label: 'abandoned', why: expect.stringContaining(successor.id) })
  await survivor.call('DELETE /api/nodes/{name}', { name: nameOf(doomed) })
  expect((await survivor.call('GET /api/nodes')).items).toMatchObject([{ name: nameOf(survivor), status: 'open' }])
})
