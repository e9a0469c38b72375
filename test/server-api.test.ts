import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { Validator } from '@seriousme/openapi-schema-validator'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { routes, tools } from '../src/app/operations/index.ts'
import { recording } from './fixtures/transcripts.ts'
import { checkedClient } from './support/declared.ts'
import { makeRepo } from './support/git.ts'
import { listenToEvents, send } from './support/http.ts'
import { PROJECT } from './support/sandbox.ts'
import { launchWithToken } from './support/session-token.ts'
import { startVigie } from './support/vigie.ts'

const BAD_REQUESTS = [
  ['POST /api/tasks', '{"prompt', 400, /not valid JSON/],
  ['POST /api/tasks', '[]', 400, /JSON object/],
  ['POST /api/tasks', '{"repo":"app"}', 400, /prompt: is required/],
  ['POST /api/tasks', '{"repo":"app","prompt":"Hi","titel":"T"}', 400, /titel/],
  ['POST /api/tasks', '{"repo":"nope","prompt":"Hi"}', 404, /no repository named nope/],
  ['GET /api/tasks?limit=1001', undefined, 400, /limit/],
  ['GET /api/tasks/%E0%00', undefined, 404, /no task/],
  ['PUT /api/tasks', undefined, 404, /no route PUT/],
] as const

test('a bad request is refused by name', async () => {
  const { url, token } = await startVigie()
  for (const [route, body, status, message] of BAD_REQUESTS)
    expect(await send(url, route, { token, body }), `${route} ${body}`).toMatchObject({
      status,
      json: { error: { code: expect.any(String), message: expect.stringMatching(message) } },
    })
})

test('events name the task that changed, and resume from Last-Event-ID across a restart', async () => {
  const vigie = await startVigie()
  const live = await listenToEvents(vigie)
  const early = await vigie.launch({ prompt: 'vigie report ask "Early?"' })
  await vigie.ask(early.id, 'question')
  await expect.poll(live.taskIds).toContain(early.id)
  const [position] = (await listenToEvents(vigie)).ids()

  const late = await vigie.launch({ prompt: 'vigie report ask "Late?"' })
  await vigie.ask(late.id, 'question')
  await vigie.kill()
  await vigie.start()
  const resumed = await listenToEvents(vigie, position)
  await expect.poll(resumed.taskIds).toContain(late.id)
  expect(
    resumed
      .ids()
      .slice(1)
      .every((id) => Number(id) > Number(position)),
  ).toBe(true)
  await expect.poll((await listenToEvents(vigie, '0')).taskIds).toEqual(expect.arrayContaining([early.id, late.id]))
})

test('openapi.json is valid, and a task’s operations answer as they declare', async () => {
  const vigie = await startVigie()
  const document = (await send(vigie.url, 'GET /api/openapi.json', vigie)).json
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true })

  const checking = (token: string) => checkedClient({ url: vigie.url, token })
  const person = checking(vigie.token)
  const commit = 'echo a > a.txt && git add . && git commit -qm A && printf "Proceed? [y/N] " && read'
  const { id, token } = await launchWithToken(vigie, commit)
  const agent = checking(token)
  await expect.poll(() => vigie.screen(id)).toContain('Proceed?')

  await agent('POST /api/report/set_steps', { steps: ['Write', { text: 'Test', status: 'done' }] })
  await agent('POST /api/report/milestone', { text: 'Written' })
  await agent('POST /api/report/deliver', { paths: ['a.txt'] })
  await agent('POST /api/report/ask', { question: 'Which?', choices: ['A', 'B'], due: '2030-01-31' })
  await agent('POST /api/report/status')
  await agent('POST /api/report/resolve_ask')
  const [resolved] = (await person('GET /api/inbox')).settled
  const reopened = await person('POST /api/asks/{id}/reopen', { id: resolved.id, version: resolved.version })
  await person('GET /api/asks')
  await person('GET /api/asks/{id}', { id: reopened.id })
  await person('POST /api/asks/{id}/close', { id: reopened.id, version: reopened.version })
  const message = await person('POST /api/tasks/{id}/messages', { id, text: 'Hello' })
  await person('POST /api/tasks/{id}/messages/{messageId}/withdraw', { id, messageId: message.id })
  await person('POST /api/tasks/{id}/control', { id, control: 'human' })
  await person('GET /api/tasks/{id}/attach', { id })

  const waiting = await person('POST /api/tasks', { repo: 'app', prompt: 'vigie report ask Why', dependsOn: [id] })
  await person('POST /api/tasks/{id}/start', { id: waiting.id })
  const { id: askId, version } = await vigie.ask(waiting.id, 'question')
  await person('POST /api/asks/{id}/answer', { id: askId, version, answer: 'Because' })
  await person('POST /api/tasks/{id}/abandon', { id: waiting.id })

  await agent('POST /api/report/finish', { summary: 'Wrote it' })
  await vigie.ask(id, 'merge')
  await person('GET /api/tasks/{id}/diff', { id })
  const { prs, certificate } = await person('GET /api/tasks/{id}', { id })
  expect(certificate.verified).toBe(true)
  await person('DELETE /api/tasks/{id}/prs/{prId}', { id, prId: prs[0].id })
  await person('POST /api/tasks/{id}/accept', { id })
  await person('POST /api/tasks/{id}/request-changes', { id, text: 'More' })
  await person('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { session: 'closed' })
  await person('POST /api/tasks/{id}/resume', { id })
  await person('POST /api/resume')
  await agent('POST /api/report/add_subtask', { prompt: 'true' })

  await person('POST /api/adopt', { files: [recording('claude-code', 'plan')] })
  await person('POST /api/repos', { path: makeRepo(vigie.folder, { name: 'other' }) })
  await person('DELETE /api/repos/{name}', { name: 'other' })
  await person('GET /api/tasks/{id}/journal', { id })
  for (const route of ['GET /api/workspace', 'GET /api/repos', 'GET /api/tasks', 'GET /api/adoptable'] as const)
    await person(route)
  await person('POST /api/stop')
})

test('every route is called by some test, whose client checks the reply against openapi.json', () => {
  const files = readdirSync(join(PROJECT, 'test'), { recursive: true, encoding: 'utf8' }).filter(
    (file) => file.endsWith('.ts') && !file.includes('node_modules'),
  )
  const tests = files.map((file) => readFileSync(join(PROJECT, 'test', file), 'utf8')).join()
  const untried = routes.map(({ method, path }) => `${method} ${path}`).filter((route) => !tests.includes(`'${route}'`))
  // Only a delivery that failed can be retried, and its answer has the schema of the withdrawal's.
  expect(untried.filter((route) => !route.endsWith('{messageId}/retry'))).toEqual([])
})

test('the official MCP client lists and calls the tools, across a restart', async () => {
  const vigie = await startVigie()
  const { id, token } = await launchWithToken(vigie)
  const client = new Client({ name: 'test', version: '1' })
  const requestInit = { headers: { authorization: `Bearer ${token}`, connection: 'close' } }
  await client.connect(new StreamableHTTPClientTransport(new URL(`${vigie.url}/mcp`), { requestInit }))
  onTestFinished(() => client.close())
  expect(client.getServerVersion()?.name).toBe('vigie')
  const listed = (await client.listTools()).tools
  expect(listed.map(({ name }) => name)).toEqual(tools.map(({ name }) => name))
  expect(listed.find(({ name }) => name === 'ask')?.inputSchema.required).toEqual(['question'])

  await vigie.kill()
  await vigie.start()
  const asked = await client.callTool({ name: 'ask', arguments: { question: 'Which?', choices: ['A', 'B'] } })
  const ask = await vigie.ask(id, 'question')
  expect(ask.choices).toEqual(['A', 'B'])
  expect(asked.content).toMatchObject([{ text: expect.stringContaining(ask.id) }])
  expect(await client.callTool({ name: 'deliver', arguments: { paths: ['nope'] } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('There is no file at nope') }],
  })
  expect(await client.callTool({ name: 'milestone', arguments: {} })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/text: is required.*\n.*control/i) }],
  })
})

test('the terminal socket carries keys and output, ignores a bad frame, and says why it cannot open', async () => {
  const vigie = await startVigie()
  const { id } = await launchWithToken(vigie)
  const connect = (taskId: string) =>
    new WebSocket(`${vigie.url}/api/tasks/${taskId}/terminal`, { headers: { authorization: `Bearer ${vigie.token}` } })
  const socket = connect(id)
  onTestFinished(() => socket.terminate())
  let output = ''
  socket.on('message', (data) => (output += data))
  await expect.poll(() => output).toContain('<task')
  for (const frame of ['{', '{"type":"resize","cols":0}', '{"type":"input","data":"typed\\r"}']) socket.send(frame)
  await expect.poll(() => vigie.heard(id)).toBe('typed\n')

  const [code, reason] = await once(connect('nope'), 'close')
  expect([code, String(reason)]).toEqual([4000, expect.stringContaining('no task nope')])
})
