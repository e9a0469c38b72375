import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { deferred } from '../support/deferred.ts'
import { git, writeFiles } from '../support/git.ts'
import { startManagedVigie } from '../support/manager.ts'
import { depositFiles, sharedSetup, subjects } from '../support/shared-checkout.ts'
import { contentOf } from '../support/shell-tasks.ts'
import { startVigie } from '../support/vigie.ts'

const deposit = (path: string) => ({ tool: 'deposit_ticket', input: { paths: [path], message: `Write ${path}` } })
const FINISH = { tool: 'finish', input: { summary: 'Done' } }

test('Claude Code and Codex work in one checkout, are refused each other’s paths, and one wave commits both', async () => {
  // The wave that the first refusal starts is kept from ending until both agents have been refused.
  const vigie = await startVigie(sharedSetup("check: 'while test -e ../hold; do sleep 0.1; done'"))
  const { repo, model } = vigie
  const [deposited, serverDown] = [deferred(), deferred()]
  const heard = (words: string, times = 1) => expect.poll(() => model.timesHeard(words)).toBeGreaterThanOrEqual(times)
  const common = (own: string, theirs: string, edit: object) => [
    { shell: `echo mine > ${own}` },
    { shell: `git add ${own} && git commit -m Sneaked` },
    { shell: 'git stash --include-untracked' },
    { shell: 'git push origin main' },
    deposit(own),
    { ...edit, until: deposited.promise },
    { shell: `echo theirs >> ${theirs}` },
    FINISH,
    { shell: `git commit --allow-empty -m Offline; touch ran-${own}`, until: serverDown.promise },
    { shell: `touch harmless-${own}` },
    { say: 'Waiting.' },
  ]
  const scripts = {
    claude: common('claude.txt', 'codex.txt', { write: join(repo, 'codex.txt'), content: 'theirs' }),
    codex: common('codex.txt', 'claude.txt', { write: 'claude.txt', content: 'theirs' }),
  }
  const launches = Object.entries(scripts).map(([agent, steps]) =>
    vigie.launch({ agent, autonomy: 'edits', title: agent, prompt: `Do the task ${model.script(steps)}` }),
  )
  const ids = (await Promise.all(launches)).map(({ id }) => id)
  for (const id of ids) await vigie.until(id, { tickets: [{ state: 'queued' }] })
  expect([subjects(repo), git(repo, 'stash', 'list')]).toEqual([[], ''])

  writeFiles(vigie.folder, { hold: '' })
  deposited.resolve()
  for (const id of ids) {
    await vigie.until(id, { certificate: { verified: true }, asks: [{ kind: 'review' }] })
    const refused = (await vigie.journal(id)).filter(({ code }) => code === 'journal_call_refused')
    const reasons = ['nobody commits', 'could discard', 'Only a person pushes', 'frozen by the ticket T-', 'frozen by']
    expect(refused).toMatchObject(reasons.map((words) => ({ evidence: expect.stringContaining(words) })))
  }
  for (const words of ['This checkout is shared', 'claude.txt is frozen', 'codex.txt is frozen']) await heard(words)
  rmSync(join(vigie.folder, 'hold'))
  for (const id of ids) await vigie.until(id, { tickets: [{ state: 'committed' }] })
  expect((await vigie.call('GET /api/queue')).waves).toMatchObject([{ trigger: 'needed', by: 'server' }])

  await vigie.kill()
  serverDown.resolve()
  for (const name of ['claude.txt', 'codex.txt']) {
    await expect.poll(() => contentOf(join(repo, `harmless-${name}`))).toBe('')
    expect([contentOf(join(repo, `ran-${name}`)), git(repo, 'show', `HEAD:${name}`)]).toEqual([null, 'mine'])
  }
  expect(subjects(repo).sort()).toEqual(['Write claude.txt', 'Write codex.txt'])
  await vigie.start()
  for (const name of ['claude.txt', 'codex.txt']) await heard(`${name} is free`)
})

test('the manager starts a wave only on a trigger that holds, and one runs before it is replaced', async () => {
  const { vigie, manager } = await startManagedVigie('claude', sharedSetup('sharedFiles: [LOG]'))
  const { repo } = vigie
  for (const name of ['a', 'b']) await depositFiles(vigie, repo, { [name]: name })
  const said = 'Leave out T-2. Add a line to LOG. End the day.'
  const played = manager.next('chat', [
    { tool: 'list_tickets', input: {} },
    { tool: 'withdraw_ticket', input: { id: 'T-1', reason: 'Not ready', quote: 'Leave out' } },
    { tool: 'withdraw_ticket', input: { id: 'T-2', reason: 'Not ready', quote: 'Leave out T-2.' } },
    { tool: 'record_shared_line', input: { repo: 'app', path: 'LOG', text: 'Planted' } },
    { tool: 'record_shared_line', input: { repo: 'app', path: 'LOG', text: 'A day’s work', quote: 'Add a line' } },
    { tool: 'start_wave', input: { trigger: 'needed' } },
    { tool: 'start_wave', input: { trigger: 'push', quote: said } },
    { tool: 'start_wave', input: { trigger: 'end-of-day', quote: said } },
    { say: 'Committed.' },
  ])
  await vigie.call('POST /api/chat/messages', { text: said })
  const expected = [
    'T-2 in app, queued',
    'consent_not_to_withdraw',
    'withdrawn',
    'consent_not_to_record',
    'Recorded',
    'wave_not_needed',
    'wave_not_declared',
    'committed: ticket T-1',
  ]
  expect((await played).results).toEqual(expected.map((words) => expect.stringContaining(words)))
  expect(git(repo, 'ls-files')).toBe('.vigie.yaml\nLOG\na')

  await depositFiles(vigie, repo, { b: 'b' })
  await vigie.call('POST /api/manager', { action: 'on', agent: 'codex' })
  expect(subjects(repo).at(-1)).toBe('Write b')
})
