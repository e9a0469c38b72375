import { appendFileSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeLine, recording } from './fixtures/transcripts.ts'
import { askColour, claudeSession } from './support/outside-sessions.ts'
import { startVigie, type Vigie } from './support/vigie.ts'

const { user, reply, result } = claudeLine

/** A recorded Codex session, up to its pending question. */
function codexSession(vigie: Vigie) {
  const lines = readFileSync(recording('codex', 'plan'), 'utf8').split(/(?<=\n)/)
  const asked = lines.findIndex((line) => line.includes('"name":"request_user_input"')) + 1
  const ended = lines.findIndex((line) => line.includes('"task_complete"')) + 1
  const folder = join(vigie.agents.codex.env.CODEX_HOME, 'sessions/2026/01/01')
  const path = join(folder, 'rollout-2026-01-01T00-00-00-one.jsonl')
  mkdirSync(folder, { recursive: true })
  writeFileSync(path, lines.slice(0, asked).join(''))
  return { path, answerInTerminal: () => appendFileSync(path, lines.slice(asked, ended).join('')) }
}

test('`vigie adopt` finds recent sessions whatever their folder is called, once each', async () => {
  const vigie = await startVigie()
  const long = 'x'.repeat(220 - vigie.folder.length - 1)
  const folders = ['my_repo', 'My Repo.v2', '日本語', long].map((name) => join(vigie.folder, name))
  for (const [index, folder] of folders.entries()) {
    mkdirSync(folder)
    const session = claudeSession(vigie, `session-${index}`, folder)
    session.write(user(`Task ${index}`), reply('m1'))
    session.writeAsSubagent(reply('m2'))
  }
  const old = claudeSession(vigie, 'old')
  old.write(user('Long ago'))
  utimesSync(old.path, new Date(0), new Date(0))

  for (const count of [4, 0]) expect(JSON.parse((await vigie.cli('adopt', '--json')).stdout).items).toHaveLength(count)
  const { items } = await vigie.call('GET /api/tasks')
  expect(items.map(({ title, worktree }) => [title, worktree]).sort()).toEqual(
    folders.map((folder, index) => [`Task ${index}`, folder]),
  )
})

test('the first run offers the sessions of both agents, whose questions then follow their terminals', async () => {
  const vigie = await startVigie()
  const claude = claudeSession(vigie, 'one')
  claude.write(user('Paint it'), askColour)
  const codex = codexSession(vigie)
  expect((await vigie.cli('--no-open')).stdout).toMatch(/2 agent sessions.*vigie adopt/)
  expect((await vigie.call('GET /api/tasks')).items).toEqual([])

  const { items } = await vigie.call('POST /api/adopt', {})
  expect(items.map(({ agent, repo, adopted }) => [agent, repo, adopted]).sort()).toEqual([
    ['claude', 'app', true],
    ['codex', null, true],
  ])
  const asks = await Promise.all(items.map(({ id }) => vigie.ask(id, 'question')))
  expect(asks.map(({ title }) => title).sort()).toEqual(['Which colour?', 'Which database?'])
  for (const ask of asks) await expect(vigie.answer(ask, 'Red')).rejects.toMatchObject({ code: 'ask_in_terminal' })
  await expect(vigie.tell(items[0].id, 'Hello')).rejects.toMatchObject({ code: 'adopted_read_only' })

  claude.write(result('colour', 'Answered', { toolUseResult: { answers: { 'Which colour?': 'Blue' } } }))
  codex.answerInTerminal()
  const inTerminal = { status: 'answered', ending: { channel: 'terminal' } }
  await expect.poll(() => vigie.call('GET /api/inbox')).toMatchObject({ lines: [], settled: [inTerminal, inTerminal] })
  expect((await vigie.cli('--no-open')).stdout).not.toContain('vigie adopt')
})

test('a sub-agent’s transcript and a file that is none are refused, and do not stop the others', async () => {
  const vigie = await startVigie()
  const session = claudeSession(vigie, 'one')
  session.write(user('Paint it'))
  const files = [recording('codex', 'subagent-child'), join(vigie.repo, 'README.md'), session.path, session.path]
  const { items, skipped } = await vigie.call('POST /api/adopt', { files })
  expect([items.length, skipped.map(({ file }) => file)]).toEqual([1, files.slice(0, 2)])
})

test('two tasks found to be one conversation become one, with the asks and the journal of both', async () => {
  const vigie = await startVigie()
  const [earlier, later] = [claudeSession(vigie, 'earlier'), claudeSession(vigie, 'later')]
  const questions = [{ question: 'Which size?', options: [{ label: 'Small' }, { label: 'Large' }] }]
  earlier.write(user('Before the resume'), claudeLine.call('size', 'AskUserQuestion', { questions }))
  later.write(user('After the resume'), askColour)
  const ids = [await earlier.adopt(), await later.adopt()]
  const ask = await vigie.ask(ids[1], 'question')
  await vigie.ask(ids[0], 'question')

  // Claude Code's record of a running process says which conversation it is in.
  const registry = join(vigie.agents.claude.env.CLAUDE_CONFIG_DIR, 'sessions')
  const record = (entry: object) =>
    writeFileSync(join(registry, `${process.pid}.json`), JSON.stringify({ pid: process.pid, ...entry }))
  mkdirSync(registry)
  record({ sessionId: 'earlier', status: 'busy', statusUpdatedAt: Date.now() })
  await vigie.kill()
  await vigie.start()
  // Only the record says that the first dialog is gone, so Vigie has now read it.
  await vigie.until(ids[0], { asks: [] })
  record({ sessionId: 'later' })

  await expect.poll(async () => (await vigie.call('GET /api/tasks')).items).toMatchObject([{ id: ids[0] }])
  expect(await vigie.task(ids[1])).toMatchObject({ id: ids[0], conversation: 'later', asks: [{ id: ask.id }] })
  const typed = (await vigie.journal(ids[0])).filter(({ code }) => code === 'journal_typed')
  expect(typed.map(({ evidence }) => evidence)).toEqual(['Before the resume', 'After the resume'])
  later.write(user('[Request interrupted by user]'))
  await vigie.until(ids[0], { asks: [] })
})
