import { once } from 'node:events'
import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { expect, onTestFinished, test } from 'vitest'
import { startWith } from './contract/agents.ts'
import { claudeLine, jsonLines } from './fixtures/transcripts.ts'
import { card, chatOf, use } from './support/chat.ts'
import { checkedClient } from './support/declared.ts'
import { git, writeFiles } from './support/git.ts'
import { startManagedVigie } from './support/manager.ts'
import { launchWithToken } from './support/session-token.ts'
import { endDay, launchDepositor, sharedSetup } from './support/shared-checkout.ts'
import { contentOf, script } from './support/shell-tasks.ts'
import { startVigie, type Vigie } from './support/vigie.ts'

const KIB = 1024
const MIB = 1024 * KIB

/** 256 KiB in far fewer characters, each line different, so that nothing can go missing unseen. */
const LINES = Array.from({ length: 1024 }, (_, index) => `${String(index).padStart(4, '0')} é${'日'.repeat(81)}😀x`)
const LARGEST = `${LINES.join('\n')}.`
const TOO_LARGE = `${LARGEST}.`

function refusedFor(limit: string) {
  return { status: 413, message: expect.stringContaining(`limits.${limit}`) }
}

async function mcpClient({ url }: Vigie, token: string) {
  const client = new Client({ name: 'test', version: '1' })
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }))
  onTestFinished(() => client.close())
  return client
}

test('a request may be 1 MiB, and one byte more is refused without waiting for its end', async () => {
  const vigie = await startVigie()
  const { id, token } = await launchWithToken(vigie)
  const toolCall = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'milestone', arguments: { text: 'A' } },
  }
  const doors = [
    { path: `/api/tasks/${id}/messages`, as: vigie.token, input: { text: 'Hello' } },
    { path: '/mcp', as: token, input: toolCall },
  ]
  for (const { path, as, input } of doors) {
    for (const isChunked of [false, true]) {
      async function post(bytes: number, length: number) {
        const framing = isChunked ? { 'transfer-encoding': 'chunked' } : { 'content-length': length }
        const types = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' }
        const headers = { authorization: `Bearer ${as}`, ...types, ...framing }
        const sending = request(vigie.url + path, { method: 'POST', agent: false, headers }).on(
          'error',
          () => undefined,
        )
        onTestFinished(() => void sending.destroy())
        sending.write(JSON.stringify(input).padEnd(bytes))
        if (bytes === length) sending.end()
        return (await once(sending, 'response'))[0]
      }
      expect((await post(MIB, MIB)).statusCode).toBeLessThan(300)
      for (const length of [MIB + 1, 1024 * MIB]) {
        const response = await post(MIB + 1, length)
        const { error } = (await json(response)) as { error: object }
        expect({ status: response.statusCode, ...error }).toMatchObject(refusedFor('requestBytes'))
      }
    }
  }
  await expect.poll(() => vigie.heard(id)).toBe('Hello\nHello\n')
  expect(await vigie.task(id)).toMatchObject({ milestone: { text: 'A' }, messages: { length: 2 } })
})

test('a text one byte over 256 KiB is refused by every door, and changes nothing', async () => {
  expect(Buffer.byteLength(LARGEST)).toBe(256 * KIB)
  const vigie = await startVigie(sharedSetup('sharedFiles: [log]', { log: '' }))
  const { id, token } = await launchWithToken(vigie, 'vigie report ask Which')
  const ask = await vigie.ask(id, 'question')
  const before = await vigie.journal(id)
  const [text, repo, paths] = [TOO_LARGE, 'app', ['a']]
  const comments = [{ path: 'a', line: 1, text }]
  const asPerson = {
    'POST /api/tasks': { repo, prompt: text },
    'POST /api/tasks/{id}/messages': { id, text },
    'POST /api/tasks/{id}/amendments': { id, text },
    'POST /api/tasks/{id}/request-changes': { id, text },
    'POST /api/tasks/{id}/comments': { id, commit: 'abcdef0', comments },
    'POST /api/asks/{id}/answer': { id: ask.id, version: ask.version, answer: text },
    'POST /api/chat/messages': { text },
    'POST /api/tickets': { repo, paths, message: text },
    'POST /api/queue/lines': { repo, path: 'log', text },
    'POST /api/queue/restore': { repo, paths, commit: 'HEAD', message: text },
  }
  for (const [route, input] of Object.entries(asPerson))
    await expect(vigie.call(route as never, input as never), route).rejects.toMatchObject(refusedFor('messageBytes'))

  const asAgent = {
    milestone: { text },
    ask: { question: text },
    finish: { summary: text },
    add_subtask: { prompt: text },
    deposit_ticket: { paths, message: text },
    append_shared: { path: 'log', text, change: 'C-1' },
  }
  const [agent, mcp] = [checkedClient({ url: vigie.url, token }), await mcpClient(vigie, token)]
  for (const [name, input] of Object.entries(asAgent)) {
    const reporting = agent(`POST /api/report/${name}` as never, input as never)
    await expect(reporting, name).rejects.toMatchObject(refusedFor('messageBytes'))
    expect(await mcp.callTool({ name, arguments: input }), name).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('limits.messageBytes') }],
    })
  }
  expect(await vigie.cli('tell', id, ...text.split(' '))).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('limits.messageBytes'),
  })
  expect((await vigie.journal(id)).filter(({ actor }) => actor !== 'server')).toEqual(
    before.filter(({ actor }) => actor !== 'server'),
  )
  expect(await vigie.task(id)).toMatchObject({ asks: [ask], messages: [], amendments: [], subtasks: [] })
})

test('texts of 256 KiB go to a command agent and back, through a resume and a merge', async () => {
  const vigie = await startVigie()
  // With a prompt for each line it reads, the cursor's line would look like a draft.
  const listen = `stty -echo; cat > "${vigie.folder}/heard-$VIGIE_TASK"`
  const { id, token } = await launchWithToken(vigie, `${script.commit('a')}; ${listen}`)
  const mcp = await mcpClient(vigie, token)
  const timesHeard = () => vigie.heard(id).split(LARGEST).length - 1

  await mcp.callTool({ name: 'ask', arguments: { question: LARGEST } })
  const ask = await vigie.ask(id, 'question')
  expect(ask.text === LARGEST).toBe(true)
  await vigie.answer(ask, LARGEST)
  await expect.poll(timesHeard).toBe(1)
  expect(await vigie.cli('amend', id, ...LARGEST.split(' '))).toMatchObject({ exitCode: 0 })
  await expect.poll(timesHeard).toBe(2)

  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { session: 'closed' })
  await vigie.call('POST /api/tasks/{id}/resume', { id })
  const named = () => /(\/\S+instructions\.md)/.exec(contentOf(join(vigie.folder, `prompt-${id}`)))?.[1]
  await expect.poll(named).toBeDefined()
  expect(readFileSync(named(), 'utf8').includes(LARGEST)).toBe(true)

  await mcp.callTool({ name: 'finish', arguments: { summary: LARGEST } })
  await vigie.answer(await vigie.ask(id, 'merge'), 'merge')
  await vigie.until(id, { label: 'done' })
})

test.each(['claude', 'codex'] as const)('a message of 256 KiB reaches the model of %s whole', async (agent) => {
  const { vigie, run, rests, hears } = await startWith(agent)
  const id = await run([{ say: 'Ready.' }])
  await rests(id, 'Ready.')
  await vigie.tell(id, LARGEST)
  await hears(id, LARGEST)
  await vigie.until(id, { messages: [{ status: 'delivered' }] })
})

test('a message of 256 KiB reaches the manager whole, and a longer reply to its card is refused', async () => {
  const { vigie } = await startManagedVigie()
  const { prompt } = await chatOf(vigie).turn(LARGEST, use('propose_tasks', card({ Login: 'true' })))
  expect(prompt.includes(LARGEST)).toBe(true)
  const responding = vigie.call('POST /api/chat/proposals/{id}/respond', { id: 'P1', version: 1, text: TOO_LARGE })
  await expect(responding).rejects.toMatchObject(refusedFor('messageBytes'))
})

test('a hook may be larger than a request, and what it shows is trimmed', async () => {
  const { vigie, run } = await startWith('claude')
  const content = `${'x'.repeat(999)}\n`.repeat(1100)
  const id = await run([{ write: 'large.txt', content }, { say: 'Written.' }])
  const ask = await vigie.ask(id, 'permission')
  expect(ask.text.length).toBeLessThanOrEqual(256 * KIB)
  expect([ask.text.includes('large.txt'), ask.text.slice(-4)]).toEqual([true, '\n[…]'])
  await vigie.answer(ask, 'allow')
  const { worktree } = await vigie.task(id)
  await expect.poll(() => contentOf(join(worktree, 'large.txt'))?.length).toBe(content.length)
})

test('a delivered file may be 100 MiB', async () => {
  const vigie = await startVigie()
  const { id, token } = await launchWithToken(vigie)
  const path = join(vigie.folder, 'report é.html')
  const deliver = (...paths: string[]) =>
    checkedClient({ url: vigie.url, token })('POST /api/report/deliver', { paths })
  writeFileSync(path, 'Start')
  truncateSync(path, 100 * MIB + 1)
  const small = join(vigie.folder, 'notes.md')
  writeFileSync(small, 'Refused with the other, so never copied')
  await expect(deliver(small, path)).rejects.toMatchObject(refusedFor('deliveredFileBytes'))
  truncateSync(path, 100 * MIB)
  await deliver(path)

  const { files } = await vigie.task(id)
  expect(readdirSync(join(vigie.home, 'files'))).toEqual(files.map(({ sha256 }) => sha256))
  const headers = { authorization: `Bearer ${vigie.token}` }
  const download = await fetch(`${vigie.url}/api/tasks/${id}/files/${files[0].sha256}`, { headers })
  expect(download.headers.get('content-disposition')).toBe("attachment; filename*=UTF-8''report%20%C3%A9.html")
  expect(Buffer.from(await download.arrayBuffer()).equals(readFileSync(path))).toBe(true)
})

test('a ticket may hold 10,000 paths and a message of 256 KiB, and is checked and committed', async () => {
  const vigie = await startVigie(sharedSetup('check: test -d generated'))
  const { id, call } = await launchDepositor(vigie)
  const paths = Array.from({ length: 10_001 }, (_, index) => `generated/folder ${index % 50}/fichier é ${index}.txt`)
  writeFiles(vigie.repo, Object.fromEntries(paths.map((path) => [path, 'same\n'])))
  await expect(call('POST /api/report/deposit_ticket', { paths, message: 'All' })).rejects.toMatchObject(
    refusedFor('ticketPaths'),
  )
  await call('POST /api/report/deposit_ticket', { paths: paths.slice(1), message: LARGEST })
  await vigie.until(id, { tickets: [{ state: 'queued' }] })
  await endDay(vigie)
  expect(git(vigie.repo, 'show', '--shortstat', '--format=')).toMatch(/^10000 files changed/)
  expect(git(vigie.repo, 'log', '-1', '--format=%B').includes(LARGEST.slice(KIB))).toBe(true)
  expect(git(vigie.repo, 'status', '--porcelain', '-z', '-uall')).toBe(`?? ${paths[0]}\0`)
})

test('a transcript line may be 32 MiB, and a longer one is skipped and journalled', async () => {
  const vigie = await startVigie()
  const path = join(vigie.folder, 'session.jsonl')
  writeFileSync(path, jsonLines([claudeLine.user('Start')]))
  await vigie.call('POST /api/adopt', { files: [path] })
  const [{ id }] = (await vigie.call('GET /api/tasks')).items
  for (const [tokens, bytes] of [
    [1, 32 * MIB],
    [10, 32 * MIB + 1],
    [100, 0],
  ]) {
    const line = JSON.stringify(claudeLine.reply(`reply-${tokens}`, tokens))
    appendFileSync(path, `${line.slice(0, -1).padEnd(bytes - 1)}}\n`)
  }
  await vigie.until(id, { tokens: 101 })
  expect((await vigie.journal(id)).filter(({ code }) => code === 'journal_line_skipped')).toMatchObject([
    { text: expect.stringMatching(/33,?554,?433 bytes/) },
  ])
})
