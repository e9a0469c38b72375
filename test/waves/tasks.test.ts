import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { git, writeFiles } from '../support/git.ts'
import { underMovedClock } from '../support/moved-clock.ts'
import { depositFiles, endDay, launchDepositor, sharedSetup, subjects } from '../support/shared-checkout.ts'
import { DAY, HOUR } from '../support/task-world.ts'
import { startVigie } from '../support/vigie.ts'

test('a task finishes on its ticket, the day’s end commits it, and clean-up removes nothing', async () => {
  const vigie = await startVigie(sharedSetup('verify: test -e b.txt'))
  const clock = await underMovedClock(vigie)
  const { repo } = vigie
  const prompt = [
    'echo "$VIGIE_PROTOCOL" > draft.txt',
    "vigie report subtask 'echo b > b.txt; vigie report deposit b.txt -m Second; vigie report finish Done'",
    'until read -r line && [[ $line == *"under its own tickets"* ]]; do :; done',
    'mkdir src; cd src; echo a > a.txt; vigie report deposit a.txt --message First; vigie report finish Done',
  ]
  const { id, worktree, branch } = await vigie.launch({ prompt: prompt.join('\n') })
  const review = await vigie.ask(id, 'review')
  expect([worktree, branch, review.title, subjects(repo)]).toEqual([repo, null, 'Certified: review 2 tickets', []])
  expect(readFileSync(join(repo, 'draft.txt'), 'utf8')).toContain('Never commit or push')

  // The schedule was off when they were deposited.
  const { waves, ...config } = parse(readFileSync(join(vigie.home, 'config.yaml'), 'utf8'))
  writeFiles(vigie.home, { 'config.yaml': stringify(config) })
  await clock.restart(DAY + HOUR)
  const task = await vigie.until(id, { tickets: [{ state: 'committed' }], certificate: { verified: true } })
  expect([subjects(repo), task.tickets[0].commit]).toEqual([['Second', 'First'], git(repo, 'rev-parse', 'HEAD')])

  await vigie.answer(review, 'accept')
  clock.skip(DAY)
  await vigie.until(id, { label: 'done', notices: [expect.stringContaining('never removes anything')] })
  expect([git(repo, 'status', '--short'), git(repo, 'branch')]).toEqual(['?? draft.txt', '* main'])
})

test('a ticket is checked and validated before it enters, and shared files take one writer at a time', async () => {
  const check = "check: 'while test -e ../slow; do sleep 0.1; done; ! git diff --cached | grep FIXME'"
  const settings = `${check}\nvalidate: true\nsharedFiles: [LOG]`
  const vigie = await startVigie(sharedSetup(settings, { LOG: 'C-7 Old\r\n' }))
  const { repo } = vigie
  const [one, other] = [await launchDepositor(vigie), await launchDepositor(vigie)]
  const deposit = (by: typeof one, path: string) =>
    by.call('POST /api/report/deposit_ticket', { paths: [path], message: `Write ${path}` })
  const queueAsk = async () => (await vigie.call('GET /api/asks')).items.find(({ taskId }) => taskId === null)

  writeFiles(repo, { 'a.txt': 'FIXME\n', 'b.txt': 'b\n' })
  await expect(deposit(one, 'a.txt')).rejects.toThrow(/failed.*\+FIXME/s)
  writeFiles(repo, { 'a.txt': 'a\n' })
  expect(await deposit(one, 'a.txt')).toMatchObject({ ticket: 'T-2', message: expect.stringContaining('validate') })
  await one.call('POST /api/report/finish', { summary: 'Done' })
  await expect(deposit(other, 'a.txt')).rejects.toMatchObject({ code: 'ticket_path_awaited' })
  await expect(other.call('POST /api/report/withdraw_ticket', { id: 'T-2' })).rejects.toMatchObject({ status: 403 })
  expect([(await endDay(vigie)).waves, (await vigie.task(one.id)).certificate]).toEqual([[], null])
  await vigie.answer(await queueAsk(), 'approve')
  await vigie.until(one.id, {
    certificate: { verified: true },
    tickets: [{ state: 'refused' }, { state: 'committed' }],
  })
  await expect.poll(() => vigie.heard(other.id)).toContain('a.txt is free')

  writeFiles(vigie.folder, { slow: '' })
  const cut = deposit(other, 'b.txt').catch(() => null)
  await vigie.until(other.id, { tickets: [{ state: 'checking' }] })
  await vigie.kill()
  await cut
  rmSync(join(vigie.folder, 'slow'))
  await vigie.start()
  await expect.poll(() => vigie.heard(other.id)).toContain('T-3 waits for a person')
  await other.call('POST /api/report/withdraw_ticket', {})
  expect([await queueAsk(), existsSync(join(repo, 'b.txt'))]).toEqual([undefined, true])

  const writers = [one, other, one, other, one, other].map(async ({ call }) => {
    const { change } = await call('POST /api/report/reserve_change', {})
    await call('POST /api/report/append_shared', { path: 'LOG', text: `${change} New\n  and more`, change })
  })
  await Promise.all(writers)
  const entries = readFileSync(join(repo, 'LOG'), 'utf8').match(/C-\d+(?= New\r\n {2}and more\r\n)/g)
  expect(entries.sort()).toEqual(['C-10', 'C-11', 'C-12', 'C-13', 'C-8', 'C-9'])
  appendFileSync(join(repo, 'LOG'), 'By hand\r\n')
  await depositFiles(vigie, repo, { 'c.txt': 'c\n' })
  expect(await endDay(vigie)).toMatchObject({ stopped: true })
  expect((await vigie.cli('tickets', 'record', 'LOG')).stdout).toContain('By hand')
  await vigie.answer(await queueAsk(), 'retry')
  await expect.poll(async () => (await vigie.call('GET /api/queue')).entries).toEqual([])
  expect(git(repo, 'log', '-1', '--format=%b').match(/C-\d+/g).sort()).toEqual(entries)
  expect(git(repo, 'status', '--short')).toBe('?? b.txt')
})
