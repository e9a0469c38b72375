import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { routes } from '../src/app/operations/index.ts'
import { send } from './support/http.ts'
import { launchWithToken } from './support/session-token.ts'
import { startVigie } from './support/vigie.ts'

const SOCKET = {
  connection: 'upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
}

/** Every way in but health, with whom it is for. */
function doors(id: string): { route: string; isForTask: boolean; headers?: Record<string, string> }[] {
  return [
    ...routes.map(({ method, path, declared }) => ({
      route: `${method} ${path.replace(/\{\w+\}/g, id)}`,
      isForTask: declared.access === 'task',
    })),
    ...[
      '/api/events',
      '/api/openapi.json',
      `/api/tasks/${id}/files/0`,
      '/',
      `/tasks/${id}`,
      '/assets/a.js',
      '/nope',
    ].map((path) => ({ route: `GET ${path}`, isForTask: false })),
    ...['POST /mcp', 'GET /mcp', 'POST /hook'].map((route) => ({ route, isForTask: true })),
    { route: `GET /api/tasks/${id}/terminal`, isForTask: false, headers: SOCKET },
  ]
}

test('every route refuses a caller that it is not for', async () => {
  const vigie = await startVigie()
  const { id, token: taskToken } = await launchWithToken(vigie)
  const { port } = new URL(vigie.url)
  const before = await vigie.journal(id)

  for (const { route, isForTask, headers } of doors(id)) {
    const [right, wrong] = isForTask ? [taskToken, vigie.token] : [vigie.token, taskToken]
    const outcome = async (token?: string, more = {}) => {
      const { status, code } = await send(vigie.url, route, { token, headers: { ...headers, ...more } })
      return `${status} ${code}`
    }
    expect({
      route,
      none: await outcome(),
      mistyped: await outcome(right.slice(0, -1)),
      wrong: await outcome(wrong),
      origin: await outcome(right, { origin: 'https://other.example' }),
      nullOrigin: await outcome(right, { origin: 'null' }),
      otherPort: await outcome(right, { origin: 'http://127.0.0.1:1' }),
      host: await outcome(right, { host: `other.example:${port}` }),
    }).toEqual({
      route,
      none: '401 unauthorized',
      mistyped: '401 unauthorized',
      wrong: isForTask ? '403 forbidden_for_person' : '403 forbidden_for_task',
      origin: '403 foreign_origin',
      nullOrigin: '403 foreign_origin',
      otherPort: '403 foreign_origin',
      host: '403 foreign_origin',
    })
  }

  expect(await vigie.journal(id)).toEqual(before)
  expect(await send(vigie.url, 'GET /api/health')).toMatchObject({ status: 200, json: { ok: true } })
  const socket = await send(vigie.url, `GET /api/tasks/${id}/terminal`, { token: vigie.token, headers: SOCKET })
  expect(socket.status).toBe(101)
})

test('a task’s token is for that task and that home alone', async () => {
  const [vigie, other] = [await startVigie(), await startVigie()]
  const [first, second] = [await launchWithToken(vigie), await launchWithToken(vigie)]
  const report = (url: string, token: string, more = {}) =>
    send(url, 'POST /api/report/milestone', { token, body: JSON.stringify({ text: 'Mine', ...more }) })
  expect((await report(vigie.url, first.token.replace(first.id, second.id))).status).toBe(401)
  expect((await report(vigie.url, first.token, { id: second.id })).status).toBe(400)
  expect((await report(other.url, first.token)).status).toBe(401)
  expect((await report(vigie.url, first.token)).status).toBe(200)
  expect((await vigie.task(first.id)).milestone?.text).toBe('Mine')
  expect((await vigie.task(second.id)).milestone).toBeNull()
})

test('`publicUrl` is accepted, exactly', async () => {
  const { url, token } = await startVigie({ config: { publicUrl: 'https://vigie.example' } })
  const status = async (headers: Record<string, string>) =>
    (await send(url, 'GET /api/tasks', { token, headers })).status
  const host = 'vigie.example'
  expect(await status({ host })).toBe(200)
  expect(await status({ host, origin: 'https://vigie.example' })).toBe(200)
  expect(await status({ origin: 'https://vigie.example' })).toBe(200)
  expect(await status({ host: 'localhost:9000', origin: 'http://localhost:9000' })).toBe(200)
  for (const origin of ['http://vigie.example', 'https://vigie.example:8443', 'http://localhost'])
    expect(await status({ host, origin }), origin).toBe(403)
  expect(await status({ host: 'vigie.example.other.example' })).toBe(403)
  const { headers } = await send(url, `GET /?token=${token}`, { headers: { host } })
  expect(headers['set-cookie']?.[0]).toContain('Secure')
})

describe('the printed link', () => {
  test('is traded for an HttpOnly cookie, which opens the page and the API', async () => {
    const { url, token } = await startVigie()
    const traded = await send(url, `GET /tasks/abc?token=${token}`)
    expect(traded).toMatchObject({ status: 303, headers: { location: '/tasks/abc' } })
    const [cookie, ...attributes] = traded.headers['set-cookie']?.[0].split('; ') ?? []
    expect(attributes).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Lax']))

    const page = await send(url, 'GET /', { headers: { cookie } })
    expect(page.body).toContain('<title>Vigie')
    expect(page.headers['content-security-policy']).toMatch(/default-src 'self'.*frame-ancestors 'none'/)
    expect((await send(url, 'GET /api/tasks', { headers: { cookie, origin: url } })).status).toBe(200)
    for (const path of ['/../vigie.js', '/assets/..%2f..%2fvigie.js', '/assets/../../vigie.js'])
      expect((await send(url, `GET ${path}`, { headers: { cookie } })).status, path).toBe(404)
    expect((await send(url, `GET //other.example/?token=${token}`)).headers.location).toBe('/other.example/')
  })

  test('takes a person’s token only, and only on the page', async () => {
    const vigie = await startVigie()
    const { token } = await launchWithToken(vigie)
    for (const path of ['/?token=wrong', `/?token=${token}`, `/api/tasks?token=${vigie.token}`]) {
      const { status, headers } = await send(vigie.url, `GET ${path}`)
      expect([status, headers['set-cookie']], path).toEqual([401, undefined])
    }
    expect((await send(vigie.url, 'GET /', { headers: { accept: 'text/html' } })).body).toMatch(/^This needs.*`vigie`/)
  })
})

test('no token reaches a log, the journal or the database', async () => {
  const vigie = await startVigie()
  const { id, token } = await launchWithToken(vigie, 'vigie report ask "Which?"')
  await vigie.answer(await vigie.ask(id, 'question'), 'This')
  for (const secret of [token, vigie.token]) {
    await send(vigie.url, `GET /?token=${secret}`)
    await send(vigie.url, `GET /api/nope?token=${secret}`, { token: secret })
    for (const route of ['POST /mcp', 'POST /hook', 'POST /api/tasks'])
      await send(vigie.url, route, { token: secret, body: '{"broken' })
  }
  const records = readdirSync(vigie.home).filter((name) => /\.(log|err|db)/.test(name))
  expect(records).toEqual(expect.arrayContaining(['vigie.log', 'vigie.db']))
  for (const name of records) {
    const content = readFileSync(join(vigie.home, name), 'latin1')
    expect([content.includes(token), content.includes(vigie.token)], name).toEqual([false, false])
    expect(statSync(join(vigie.home, name)).mode & 0o077, name).toBe(0)
  }
})
