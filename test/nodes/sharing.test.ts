import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { commitFile, git } from '../support/git.ts'
import { registerGoal } from '../support/goals.ts'
import { listenToEvents, send } from '../support/http.ts'
import { nameOf, startNodes } from '../support/nodes.ts'
import { withPostgres } from '../support/postgres.ts'
import { launchScript, script } from '../support/shell-tasks.ts'

const { commit, finish, awaits } = script
const postgres = withPostgres()

test('30 tasks spread over three nodes, and any node serves any of them', async () => {
  const { nodes, named, remote } = await startNodes(postgres(), 3, { maxRunning: 10 })
  const [first, second] = nodes
  const events = await listenToEvents(second)
  const work = [
    'vigie report ask Which --choice A --choice B',
    awaits('answer'),
    commit('a'),
    'vigie report deliver a',
    finish,
  ]
  const { id } = await launchScript(first, ...work)
  await Promise.all(Array.from({ length: 29 }, () => launchScript(first, 'true')))
  const sessions = async () => (await second.call('GET /api/tasks')).items.map(({ session }) => session)
  await expect.poll(sessions, { timeout: 120_000 }).toEqual(Array(30).fill('running'))
  for (const node of nodes) expect((await node.tmux.panes()).length).toBeGreaterThanOrEqual(9)
  expect(events.taskIds()).toContain(id)

  const ask = await second.ask(id, 'question')
  const host = named((await second.task(id)).host)
  const [other, third] = nodes.filter((node) => node !== host)
  const answers = await Promise.allSettled([other.answer(ask, 'A'), third.answer(ask, 'B')])
  expect(answers.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])
  const merge = await third.ask(id, 'merge')
  expect((await other.call('GET /api/tasks/{id}/diff', { id })).files).toMatchObject([{ path: 'a' }])
  const [{ sha256 }] = (await other.task(id)).files
  expect((await send(third.url, `GET /api/tasks/${id}/files/${sha256}`, third)).body).toBe('a\n')

  const socket = new WebSocket(`${third.url}/api/tasks/${id}/terminal`, {
    headers: { authorization: `Bearer ${third.token}` },
  })
  onTestFinished(() => socket.terminate())
  await once(socket, 'message')
  socket.send('{"type":"input","data":"typed afar\\r"}')
  await expect.poll(() => host.heard(id)).toContain('typed afar')
  expect((await send(host.url, 'POST /node/calls/diffOfTask', { token: host.token, body: `["${id}"]` })).status).toBe(
    403,
  )

  commitFile(third.repo, 'meanwhile', 'x')
  git(third.repo, 'push', '--quiet')
  await other.answer(merge, 'merge')
  await first.until(id, { label: 'done' })
  expect(git(remote, 'ls-tree', '--name-only', 'main').split('\n')).toEqual(['README.md', 'a', 'meanwhile'])
  expect((await send(other.url, 'GET /metrics', other)).body).toContain(
    `vigie_tasks{label="done",host="${nameOf(host)}"} 1`,
  )

  await other.call('POST /api/nodes/{name}/drain', { name: nameOf(host) })
  const late = await launchScript(host, 'true')
  expect(late.label).toBe('queued')
  const neighbour = (await other.tmux.panes())[0].name.replace('vigie-', '')
  await third.call('POST /api/tasks/{id}/abandon', { id: neighbour })
  const { worktree } = await host.until(late.id, { session: 'running', host: nameOf(other) })
  expect(existsSync(join(worktree, 'a'))).toBe(true)
  expect((await host.cli('nodes')).stdout).toMatch(new RegExp(`^${nameOf(host)}  draining`, 'm'))
})

test('a goal spans two nodes, and its branches travel through the remote', async () => {
  const { nodes, remote } = await startNodes(postgres(), 2, { maxRunning: 1 })
  const [home, far] = nodes
  const goal = await registerGoal(home)
  const near = await goal.add('near', [awaits('go'), commit('near'), finish])
  await home.until(near.id, { host: nameOf(home), session: 'running' })
  const away = await goal.add('away', [
    commit('away'),
    awaits('go'),
    `git merge -q --no-edit ${goal.branch}`,
    'test -e near',
    `[ $? = 0 ] && ${finish}`,
  ])
  await home.until(away.id, { host: nameOf(far), session: 'running' })

  await far.tell(near.id, 'go')
  await goal.until({ counts: { done: 1 } })
  await home.tell(away.id, 'go')
  const integrated = { integration: { state: 'integrated' } }
  const { head } = await goal.until({ tasks: [integrated, integrated], counts: { done: 2 } })
  expect(await far.call('GET /api/goals/{id}', { id: goal.id })).toMatchObject({
    head,
    tasks: [integrated, integrated],
  })
  expect((await far.call('GET /api/goals/{id}/diff', { id: goal.id })).files).toHaveLength(2)
  await goal.complete()
  await far.answer((await goal.until({ asks: [{ kind: 'merge' }] })).asks[0], 'merge')
  await goal.until({ progress: 'completed' })
  expect(git(remote, 'ls-tree', '--name-only', 'main').split('\n')).toEqual(['README.md', 'away', 'near'])
})
