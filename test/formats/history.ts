import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { recording } from '../fixtures/transcripts.ts'
import { card, chatOf, use } from '../support/chat.ts'
import { makeRepo } from '../support/git.ts'
import { registerGoal } from '../support/goals.ts'
import { addPerson } from '../support/people.ts'
import type { Postgres } from '../support/postgres.ts'
import { launchWithToken } from '../support/session-token.ts'
import { depositFiles, endDay } from '../support/shared-checkout.ts'
import { script } from '../support/shell-tasks.ts'
import type { Vigie } from '../support/vigie.ts'
import { withDatabase } from './database.ts'

// The life of a stored workspace. Whatever a new format stores should be used here.

export const SETUP = {
  // A task with a file named `slow` stays under verification.
  repo: {
    files: { '.vigie.yaml': 'verify: while [ -e slow ] && [ ! -e ~/go ]; do sleep 0.2; done; [ ! -e broken ]\n' },
  },
  config: { maxRunning: 30, waves: { endOfDay: 'off' }, timings: { inviteFor: '36500d', idleAfter: '1s' } },
  env: { USER: 'owner' },
}

function run(vigie: Vigie, title: string, ...lines: string[]) {
  return vigie.launch({ title, prompt: lines.join('\n') })
}

/** Starts afresh under a neutral name and a dummy secret. Only a spell on PostgreSQL leaves a node. */
export async function moveIn(vigie: Vigie, postgres: Postgres) {
  const [config, backup] = [join(vigie.home, 'config.yaml'), join(vigie.folder, 'backup')]
  const onSqlite = readFileSync(config, 'utf8')
  await vigie.kill('SIGTERM')
  rmSync(join(vigie.home, 'vigie.db'))
  writeFileSync(join(vigie.home, 'host'), 'laptop\n')
  writeFileSync(config, `${onSqlite}database: ${await postgres.createDatabase()}\n`)
  await vigie.start()
  await vigie.kill('SIGTERM')
  expect(await vigie.cli('backup', backup)).toMatchObject({ exitCode: 0 })
  writeFileSync(config, onSqlite)
  expect(await vigie.cli('restore', backup)).toMatchObject({ exitCode: 0 })
  withDatabase(vigie.home, (database) => database.exec(`update workspace set secret = 'not-a-secret'`))
  await vigie.start()
  await vigie.call('POST /api/repos', { path: vigie.repo })
}

export async function invitePeople(vigie: Vigie) {
  const member = await addPerson(vigie, 'Équipe', 'member')
  const viewer = await addPerson(vigie, '閲覧者', 'viewer')
  const removed = await addPerson(vigie, 'Former member', 'member')
  await vigie.call('DELETE /api/people/{id}', { id: removed.id })
  await member.call('POST /api/me', { language: 'fr' })
  await vigie.call('POST /api/people/{id}', { id: member.id, email: 'team@example.com', slack: 'U222' })
  await viewer.call('POST /api/feedback', { text: 'The "Save" button isn\'t 100% visible\non a phone' })
  const { id } = await member.call('POST /api/feedback', { text: 'Été' })
  await vigie.call('POST /api/feedback/{id}', { id, handled: true })
  const { link } = await vigie.call('POST /api/invitations', { name: 'Newcomer', role: 'member' })
  return { tokens: { member: member.token, viewer: viewer.token, removed: removed.token }, link }
}

export async function talkToManager(vigie: Vigie) {
  const chat = chatOf(vigie)
  await vigie.call('POST /api/manager', { action: 'on', agent: 'claude' })
  const proposals = ['Approved', 'Cancelled', 'Pending'].map((title) => use('propose_tasks', card({ [title]: 'true' })))
  await chat.turn('Plan the week', ...proposals, { say: 'Here are **three** cards.' })
  await vigie.call('POST /api/manager', { action: 'pause' })
  await vigie.call('POST /api/chat/proposals/{id}/approve', { id: 'P1', version: 1 })
  await vigie.call('POST /api/chat/proposals/{id}/cancel', { id: 'P2', version: 1 })
}

export async function endTasks(vigie: Vigie) {
  const { commit, finish } = script
  const report = 'echo "Été 日本" > ~/report.txt; vigie report deliver ~/report.txt'
  const done = await run(
    vigie,
    'Merged',
    'vigie report ask Which --choice A --choice B',
    'read',
    commit('a'),
    report,
    finish,
  )
  await vigie.answer(await vigie.ask(done.id, 'question'), 'B')
  await vigie.answer(await vigie.ask(done.id, 'merge'), 'merge')
  await vigie.until(done.id, { label: 'done' })

  const dropped = await run(vigie, 'Abandoned', commit('broken'), finish)
  await vigie.until(dropped.id, { certificate: { verified: false } })
  await vigie.call('POST /api/tasks/{id}/abandon', { id: dropped.id })
}

export async function runRealAgents(vigie: Vigie) {
  const question = { question: 'Which database?', choices: ['SQLite', 'Postgres'] }
  const steps = [{ todos: [{ text: 'Choose', status: 'active' as const }] }, question, { plan: '# Greet\n\n1. Write' }]
  const claude = await vigie.launch({ agent: 'claude', title: 'Plan', plan: true, prompt: vigie.model.script(steps) })
  await vigie.answer(await vigie.ask(claude.id, 'question'), 'Postgres')
  await vigie.ask(claude.id, 'plan')

  const prompt = vigie.model.script([{ shell: 'touch ran', needsApproval: true }])
  await vigie.ask((await vigie.launch({ agent: 'codex', title: 'Permission', prompt })).id, 'permission')

  const transcript = join(vigie.folder, 'adopted.jsonl')
  copyFileSync(recording('claude-code', 'api-errors'), transcript)
  await vigie.call('POST /api/adopt', { files: [transcript] })
  return (await vigie.call('GET /api/tasks')).items[0].id
}

export async function pursueGoal(vigie: Vigie) {
  const goal = await registerGoal(vigie)
  const first = await goal.add('Integrated', [script.commit('b'), script.finish])
  await goal.until({ counts: { done: 1 } })
  await vigie.call('POST /api/goals/{id}/pause', { id: goal.id })
  await goal.add('Held by its goal', ['true'], [first.id])
}

export async function queueTickets(vigie: Vigie) {
  const site = makeRepo(vigie.folder, { name: 'site', files: { '.vigie.yaml': 'checkout: shared\n' } })
  await vigie.call('POST /api/repos', { path: site })
  await depositFiles(vigie, site, { 'committed.txt': 'one\n' })
  await endDay(vigie)
  await depositFiles(vigie, site, { 'queued é.txt': 'two\n' })
  return site
}

export async function leaveTasksOpen(vigie: Vigie) {
  const { commit, finish } = script
  const ask = 'vigie report ask "Keep the names?" --choice Keep --choice Rename --default Keep --due 2999-01-31'
  const asking = await run(vigie, 'Asking', 'echo draft > uncommitted.txt', ask)
  const merging = await run(vigie, 'To merge', 'vigie report steps "[x] Write" "[>] Test"', commit('c'), finish)
  const certifying = await run(vigie, 'Being verified', commit('slow'), finish)
  const parent = await run(vigie, 'Parent', 'vigie report subtask "vigie report ask Stuck --blocker" --title Subtask')
  const closed = await run(vigie, 'Closed', 'vigie report milestone Halfway', 'exit')
  const spooling = await launchWithToken(vigie, 'printf "Proceed? [y/N] "; read')
  await vigie.launch({ title: 'Queued', prompt: 'true', dependsOn: [asking.id], dueAt: '2999-01-31' })

  await vigie.ask(asking.id, 'question')
  await vigie.ask(merging.id, 'merge')
  await vigie.until(certifying.id, { why: expect.stringMatching(/check|certif|verif/i) })
  await vigie.until(closed.id, { label: 'session_closed' })
  await vigie.until(parent.id, { subtasks: [{ label: 'needs_you' }] })
  await vigie.call('POST /api/tasks/{id}/amendments', { id: parent.id, text: 'Use tabs' })
  await expect.poll(() => vigie.heard(parent.id)).toContain('Use tabs')
  await expect.poll(() => vigie.screen(spooling.id)).toContain('Proceed?')
  const { id: messageId } = await vigie.tell(spooling.id, 'Never mind')
  await vigie.call('POST /api/tasks/{id}/messages/{messageId}/withdraw', { id: spooling.id, messageId })
  await vigie.tell(spooling.id, 'Still waiting')
  const tasks = { asking: asking.id, merging: merging.id, certifying: certifying.id, spooling: spooling.id }
  return { tasks, token: spooling.token }
}
