import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { routes } from '../src/app/operations/index.ts'
import { checkedClient } from './support/declared.ts'
import { send } from './support/http.ts'
import { addPerson, join } from './support/people.ts'
import { launchWithToken } from './support/session-token.ts'
import { startVigie } from './support/vigie.ts'

test('each operation refuses no token, a task’s token and a lesser role, unless it is declared open to them', async () => {
  const vigie = await startVigie()
  const { token: task } = await launchWithToken(vigie)
  const [member, viewer] = [await addPerson(vigie, 'Member', 'member'), await addPerson(vigie, 'Viewer', 'viewer')]
  const calendar = (await vigie.call('GET /api/me')).calendar.split('key=')[1]
  const callers = [
    { token: undefined, mayCall: [], status: 401 },
    { token: calendar, mayCall: [], status: 401 },
    { token: task, mayCall: ['task'], status: 403 },
    { token: viewer.token, mayCall: ['read', 'own'], status: 403 },
    { token: member.token, mayCall: ['read', 'own', 'write'], status: 403 },
  ]
  for (const { method, path, declared } of routes) {
    if (declared.access === 'read') expect(method, path).toBe('GET')
    // With a field that no operation takes, one that is let through does nothing.
    const route = `${method} ${path.replace(/\{\w+\}/g, 'x')}?unknown=1`
    for (const { token, mayCall, status } of callers) {
      const reply = await send(vigie.url, route, { token, body: method === 'POST' ? '{"unknown":1}' : undefined })
      expect(reply.status, `${route} for ${mayCall}`).toBe(mayCall.includes(declared.access) ? 400 : status)
    }
  }
  const viewersWrites = routes.filter(({ method, declared }) => method !== 'GET' && declared.access === 'own')
  expect(viewersWrites.map(({ declared }) => declared.name).sort()).toEqual([
    'changeMe',
    'leaveFeedback',
    'renewMyToken',
    'unsubscribeDevice',
  ])
})

test('an invitation works once, each person has their own inbox, and a revoked token is cut off at once', async () => {
  const vigie = await startVigie()
  const invited = JSON.parse((await vigie.cli('people', 'invite', '<b>Member</b>', '--json')).stdout)
  const preview = await send(vigie.url, `GET ${invited.link.replace(vigie.url, '')}`)
  expect(preview.body).toContain('&lt;b&gt;Member&lt;/b&gt;')
  const member = await join(vigie, invited.link)
  expect([member.status, (await join(vigie, invited.link)).status]).toEqual([303, 401])
  const viewer = await addPerson(vigie, 'Viewer', 'viewer')

  const theirs = await member.call('POST /api/tasks', { repo: 'app', prompt: 'vigie report ask Theirs' })
  const mine = await vigie.launch({ prompt: 'vigie report ask Mine' })
  await Promise.all([vigie.ask(theirs.id, 'question'), vigie.ask(mine.id, 'question')])
  const inboxOf = async ({ call }) => (await call('GET /api/inbox')).lines.map(({ taskId }) => taskId).sort()
  const both = [mine.id, theirs.id].sort()
  expect([await inboxOf(vigie), await inboxOf(member), await inboxOf(viewer)]).toEqual([[mine.id], [theirs.id], both])

  const terminalFor = ({ token }) => {
    const socket = new WebSocket(`${vigie.url}/api/tasks/${mine.id}/terminal`, {
      headers: { authorization: `Bearer ${token}` },
    })
    onTestFinished(() => socket.on('error', () => undefined).terminate())
    return socket
  }
  await expect(once(terminalFor(viewer), 'open')).rejects.toThrow('403')
  const terminal = terminalFor(member)
  await once(terminal, 'open')
  await Promise.all([once(terminal, 'close'), vigie.call('POST /api/people/{id}/revoke', { id: invited.id })])
  await expect(member.call('GET /api/me')).rejects.toMatchObject({ status: 401 })
  const back = await addPerson(vigie, '<B>member</B>', 'member')
  expect(await inboxOf(back)).toEqual([theirs.id])

  await vigie.call('DELETE /api/people/{id}', { id: invited.id })
  expect(await inboxOf(vigie)).toEqual(both)
  expect((await vigie.call('GET /api/people')).items.map(({ role }) => role).sort()).toEqual(['owner', 'viewer'])
  expect((await vigie.cli('people', 'set', 'owner', '--role', 'viewer')).stderr).toContain('stays an owner')
  await vigie.call('POST /api/me/token')
  await expect(vigie.call('GET /api/me')).rejects.toMatchObject({ status: 401 })
  expect((await vigie.cli('people')).stdout).toContain('Viewer')
})

test('anyone leaves feedback, and an agent marks it handled with its own PR', async () => {
  const vigie = await startVigie()
  const viewer = await addPerson(vigie, 'Viewer', 'viewer')
  const { id } = await viewer.call('POST /api/feedback', { text: 'The total is wrong' })
  const task = await launchWithToken(vigie)
  const agent = checkedClient({ url: vigie.url, token: task.token })
  await expect(agent('POST /api/report/resolve_feedback', { id, pr: 'https://example.com/1' })).rejects.toMatchObject({
    code: 'feedback_pr_not_own',
  })
  await agent('POST /api/report/resolve_feedback', { id })
  expect((await vigie.call('GET /api/feedback')).items).toEqual([])
  expect((await viewer.call('GET /api/feedback', { status: 'handled' })).items).toMatchObject([
    { author: 'Viewer', handled: { by: 'agent', taskId: task.id } },
  ])
  await vigie.call('POST /api/feedback/{id}', { id, handled: false })
  expect((await vigie.cli('feedback')).stdout).toContain('The total is wrong')
})
