import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import { spool } from '../src/client/spool.ts'
import { git } from './support/git.ts'
import { launchWithToken } from './support/session-token.ts'
import { contentOf, journalCount, launchScript, script } from './support/shell-tasks.ts'
import { startVigie } from './support/vigie.ts'

test('after a reboot one ask resumes every lost session, with its questions and its uncommitted work', async () => {
  const vigie = await startVigie({ config: { timings: { closedAfter: '1s' } } })
  const work = 'echo staged > a.txt; git add a.txt; echo more >> a.txt; echo edited >> README.md; echo new > b.txt'
  const busy = await launchScript(vigie, work, 'vigie report ask "Which colour?"')
  const [quiet, quit] = [await launchScript(vigie, 'true'), await launchScript(vigie, 'exit 0')]
  const question = await vigie.ask(busy.id, 'question')
  await vigie.until(quiet.id, { session: 'running' })
  await vigie.until(quit.id, { label: 'session_closed', why: 'The agent exited' })
  const workState = () => [
    git(busy.worktree, 'status', '--porcelain'),
    git(busy.worktree, 'diff'),
    git(busy.worktree, 'diff', '--cached'),
    contentOf(join(busy.worktree, 'b.txt')),
  ]
  const before = workState()
  expect(before[0]).toBe('M README.md\nAM a.txt\n?? b.txt')

  await vigie.kill()
  await vigie.tmux.stopServer()
  await vigie.start()
  const asks = async () => (await vigie.call('GET /api/asks')).items
  await expect.poll(asks).toMatchObject([{ taskId: null, title: '2 sessions were lost', choices: ['resume'] }])
  expect(await vigie.tmux.panes()).toEqual([])
  await vigie.answer((await asks())[0], 'resume')

  for (const { id } of [busy, quiet]) await vigie.until(id, { session: 'running', attempt: 1 })
  expect([await asks(), workState()]).toMatchObject([[{ id: question.id }], before])
  expect((await vigie.task(quit.id)).label).toBe('session_closed')
  await vigie.answer((await asks())[0], 'Red')
  await expect.poll(() => vigie.heard(busy.id)).toContain('Red')
})

test('an agent whose start a crash left unrecorded is not started again after a reboot', async () => {
  const vigie = await startVigie({ config: { timings: { closedAfter: '1s' } } })
  const starts = join(vigie.folder, 'starts')
  const { id } = await launchScript(vigie, `echo started >> ${starts}`)
  await expect.poll(() => contentOf(starts)).toBe('started\n')
  await vigie.kill()
  // As when the server dies between starting the process and recording that it has.
  const database = new DatabaseSync(join(vigie.home, 'vigie.db'))
  database.exec(`update tasks set phase = 'starting', state = json_set(state, '$.session.phase', 'starting');
    insert or replace into effects (subject, kind, host, revision) select id, 'launch', host, revision from tasks;
    insert or replace into effects (subject, kind, host, revision) select id, 'watch_start', host, revision from tasks`)
  database.close()
  await vigie.tmux.stopServer()
  await vigie.start()

  await vigie.until(id, { label: 'session_closed' })
  expect((await vigie.call('GET /api/asks')).items).toMatchObject([{ title: '1 session was lost' }])
  expect([contentOf(starts), await vigie.tmux.panes()]).toEqual(['started\n', []])
})

test('a crash is seen at once, and two resumes at the same moment make one process and close the ask', async () => {
  const vigie = await startVigie()
  const { id } = await launchScript(vigie, 'exit 3')
  await vigie.until(id, { label: 'session_closed', why: 'The agent exited with status 3' })
  expect((await vigie.call('GET /api/asks')).items).toMatchObject([{ title: '1 session was lost' }])
  await Promise.all([vigie.call('POST /api/tasks/{id}/resume', { id }), vigie.call('POST /api/resume')])
  await vigie.until(id, { session: 'running' })
  expect([await journalCount(vigie, id, 'journal_resumed'), (await vigie.call('GET /api/asks')).items]).toEqual([1, []])
})

test('reports made while the server is down are applied once and in order, and their agent is not lost', async () => {
  const vigie = await startVigie()
  const go = join(vigie.folder, 'go')
  const { id } = await launchScript(
    vigie,
    `until [ -e ${go} ]; do sleep 0.1; done`,
    'vigie report ask "Which colour?"; vigie report milestone One; vigie report milestone Two',
    script.commit('a.txt'),
    script.finish,
    'exit 1',
  )
  await vigie.until(id, { session: 'running' })
  await vigie.kill()
  writeFileSync(go, '')
  await expect.poll(() => vigie.tmux.panes()).toMatchObject([{ dead: true }])
  // As when the server dies between applying a report and removing its file.
  const folder = join(vigie.home, 'spool')
  const question = readdirSync(folder).sort()[0]
  copyFileSync(join(folder, question), join(folder, `9${question}`))
  await vigie.start()

  await vigie.until(id, { session: 'closed', asks: [{ kind: 'merge' }] })
  const reports = (await vigie.journal(id)).filter(({ by }) => by === 'agent').map(({ text }) => text)
  expect(reports).toEqual(['Asked “Which colour?”', 'Milestone: One', 'Milestone: Two', 'Finished: Done'])
  expect([(await vigie.call('GET /api/asks')).items.length, existsSync(join(folder, question))]).toEqual([1, false])
})

test('a finish that waited in the spool does not cover an amendment that came meanwhile', async () => {
  const vigie = await startVigie()
  const { id, token } = await launchWithToken(vigie, script.commit('a.txt'))
  // It is kept where the server does not look yet, as when the watch on the spool misses it.
  const kept = join(vigie.folder, 'kept')
  mkdirSync(kept)
  spool(kept, { path: '/api/report/finish', headers: { authorization: `Bearer ${token}` }, body: '{"summary":"Done"}' })
  await vigie.call('POST /api/tasks/{id}/amendments', { id, text: 'Use tabs' })
  await expect.poll(() => vigie.heard(id)).toContain('Use tabs')
  await vigie.until(id, { amendments: [{ status: 'applied' }] })
  for (const name of readdirSync(kept)) renameSync(join(kept, name), join(vigie.home, 'spool', name))

  await expect.poll(async () => (await vigie.task(id)).certificate).not.toBeNull()
  const { certificate } = await vigie.task(id)
  expect(certificate?.checks.filter(({ result }) => result === 'failed')).toMatchObject([{ name: 'amendments' }])
})

test('a question that waited in the spool until its session had closed comes back with the next', async () => {
  const vigie = await startVigie()
  const { id, token } = await launchWithToken(vigie)
  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { session: 'closed' })
  const headers = { authorization: `Bearer ${token}` }
  spool(join(vigie.home, 'spool'), { path: '/api/report/ask', headers, body: '{"question":"Which colour?"}' })
  await expect.poll(() => journalCount(vigie, id, 'journal_ask_opened')).toBe(1)
  expect(await vigie.task(id)).toMatchObject({ label: 'session_closed', asks: [] })

  await vigie.call('POST /api/tasks/{id}/resume', { id })
  await vigie.until(id, { asks: [{ title: 'Which colour?' }] })
})

test('a program that runs once and exits finds the requested changes in its next prompt', async () => {
  const work = `printf '%s' "$VIGIE_PROMPT" > prompt.txt; git add .; git commit -qm Work; ${script.finish}`
  const vigie = await startVigie({ config: { agents: { once: { command: ['sh', '-c', work] } } } })
  const { id, worktree } = await vigie.launch({ agent: 'once', prompt: 'Greet' })
  await vigie.until(id, { session: 'closed', asks: [{ kind: 'merge' }] })
  await vigie.call('POST /api/tasks/{id}/request-changes', { id, text: 'In French' })
  await vigie.call('POST /api/tasks/{id}/resume', { id })

  const { messages } = await vigie.until(id, { session: 'closed', asks: [{ kind: 'merge' }] })
  expect(contentOf(join(worktree, 'prompt.txt'))).toMatch(/^Greet\n\n.*\nIn French$/s)
  expect(messages.filter(({ text }) => text.includes('In French'))).toMatchObject([{ status: 'sent' }])
})

test('a kept report that meets a fault holds up its own task’s reports, and no other’s', async () => {
  const vigie = await startVigie({ config: { timings: { sweepEvery: '1s' } } })
  const [go, obstacle] = [join(vigie.folder, 'go'), join(vigie.home, 'files')]
  const after = (file: string) => `until [ -e ${file} ]; do sleep 0.1; done`
  const deliver = 'touch notes.md; vigie report deliver notes.md; vigie report ask "Good?"'
  const stuck = await launchScript(vigie, after(go), deliver, `touch ${go}-next`)
  const other = await launchScript(vigie, after(`${go}-next`), 'vigie report ask "Which?"', `touch ${go}-last`)
  for (const { id } of [stuck, other]) await vigie.until(id, { session: 'running' })
  await vigie.kill()
  for (const file of [obstacle, go]) writeFileSync(file, '')
  await expect.poll(() => existsSync(`${go}-last`)).toBe(true)
  await vigie.start()

  await vigie.ask(other.id, 'question')
  expect(await vigie.task(stuck.id)).toMatchObject({ asks: [], files: [] })
  rmSync(obstacle)
  await vigie.until(stuck.id, { asks: [{ title: 'Good?' }], files: [{ name: 'notes.md' }] })
})

test('a file that cannot be read is refused, not kept for later', async () => {
  const vigie = await startVigie({ ordinaryUser: true })
  const deliver = 'touch notes.md; chmod 0 notes.md; vigie report deliver notes.md'
  const { id } = await launchScript(vigie, deliver)
  await expect.poll(() => vigie.screen(id)).toMatch(/change\s+its\s+permissions/)
})
