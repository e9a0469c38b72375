import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shellQuote } from '../src/host/shell.ts'
import { chatOf, use } from './support/chat.ts'
import { git } from './support/git.ts'
import { startManagedVigie } from './support/manager.ts'
import { launchScript, script } from './support/shell-tasks.ts'
import { startVigie } from './support/vigie.ts'

const { commit, finish, awaits } = script
const GO = 'until [ -e "$VIGIE_HOME/go" ]; do sleep 0.1; done'

function refusedBy(name: string, detail: string) {
  const check = expect.objectContaining({ name, result: 'failed', detail: expect.stringContaining(detail) })
  return { certificate: { verified: false, checks: expect.arrayContaining([check]) } }
}

test('a subtask starts from its parent’s branch, is judged with it, and ends with it', async () => {
  const vigie = await startVigie({ config: { maxRunning: 1 } })
  const child = [GO, 'test -f base.txt || exit 1', commit('child.txt'), finish].join('; ')
  const { id } = await launchScript(
    vigie,
    commit('base.txt'),
    `vigie report subtask ${shellQuote(child)} --title Child`,
    finish,
    awaits('has finished. Merge'),
    finish,
    awaits('merge it now'),
    'git merge -q "$(git branch --list "vigie/child-*" --format="%(refname:short)")"',
    finish,
  )
  const { subtasks, branch } = await vigie.until(id, refusedBy('subtasks', 'has not finished'))
  // With one slot, the child starts only because a parent that waits on it holds none.
  await vigie.until(subtasks[0].id, { session: 'running', parent: id, base: branch })
  writeFileSync(join(vigie.home, 'go'), '')

  await vigie.until(id, refusedBy('subtasks', 'is not merged back'))
  expect(await vigie.task(subtasks[0].id)).toMatchObject({ label: 'idle', asks: [], prs: [], certificate: null })
  await vigie.tell(id, 'merge it now')
  await vigie.answer(await vigie.ask(id, 'merge'), 'merge')

  expect(await vigie.task(id)).toMatchObject({ label: 'done', subtasks: [{ state: 'finished', label: 'done' }] })
  expect(git(vigie.repo, 'show', 'main:child.txt')).toBe('child.txt')
})

test('a subtask of a task that has not started waits for its branch; an abandoned one holds nothing up', async () => {
  const vigie = await startVigie({ repo: { files: { '.vigie.yaml': `setup: ${GO}` } } })
  const parent = await launchScript(vigie, commit('a.txt'), awaits('was abandoned'), finish)
  const child = JSON.parse((await vigie.cli('run', 'true', '--parent', parent.id, '--json')).stdout)
  expect(child).toMatchObject({ label: 'queued', repo: 'app' })
  writeFileSync(join(vigie.home, 'go'), '')
  await vigie.until(child.id, { session: 'running' })

  await vigie.cli('abandon', child.id)
  await vigie.until(parent.id, { certificate: { verified: true }, subtasks: [{ state: 'abandoned' }] })
  await expect(vigie.launch({ prompt: 'true', parent: parent.id })).rejects.toMatchObject({ code: 'subtask_too_late' })
})

test('abandoning a parent abandons all that lies below it', async () => {
  const vigie = await startVigie()
  const root = await vigie.launch({ prompt: 'true' })
  const child = await vigie.launch({ prompt: 'true', parent: root.id })
  const grandchild = await vigie.launch({ prompt: 'true', parent: child.id })
  await expect(vigie.launch({ prompt: 'true', parent: child.id, dependsOn: [root.id] })).rejects.toMatchObject({
    code: 'subtask_waits_on_parent',
  })
  await vigie.cli('abandon', root.id)
  for (const { id } of [child, grandchild]) expect(await vigie.task(id)).toMatchObject({ label: 'abandoned' })
})

test('a plain reply on a parent goes to the one subtask that waits, and nowhere if several do', async () => {
  const vigie = await startVigie()
  const parent = await vigie.launch({ prompt: 'true' })
  const asking = (title: string) => vigie.launch({ title, parent: parent.id, prompt: `vigie report ask "${title}?"` })
  const [first, second] = [await asking('Colour'), await asking('Size')]
  const ask = await vigie.ask(first.id, 'question')
  await vigie.ask(second.id, 'question')

  const refused = await vigie.cli('tell', parent.id, 'Large')
  expect([refused.exitCode, refused.stderr]).toEqual([
    1,
    expect.stringMatching(`Nothing was sent.*${first.id}.*${second.id}`),
  ])
  await vigie.answer(ask, 'Red')
  expect((await vigie.cli('tell', parent.id, '--direct', 'Hold on')).exitCode).toBe(0)
  expect(await vigie.tell(parent.id, 'Large')).toMatchObject({ taskId: second.id, taskTitle: 'Size' })

  await expect.poll(() => vigie.heard(second.id)).toContain('Large')
  await expect.poll(() => vigie.heard(parent.id)).toBe('Hold on\n')
})

test('a reply on a parent is never an approval', async () => {
  const vigie = await startVigie()
  const parent = await vigie.launch({ prompt: 'true' })
  const cue = vigie.model.script([{ shell: 'touch ran', needsApproval: true }])
  const child = await vigie.launch({ prompt: cue, agent: 'claude', parent: parent.id })
  const ask = await vigie.ask(child.id, 'permission')
  await expect(vigie.tell(parent.id, 'allow')).rejects.toMatchObject({
    code: 'reply_is_no_approval',
    message: expect.stringContaining(child.id),
  })

  // Nor is a reason for denying it, whatever it says.
  await vigie.call('POST /api/asks/{id}/answer', { id: ask.id, version: ask.version, answer: 'allow', asText: true })
  await expect.poll(() => vigie.screen(child.id)).toContain('Done.')
  expect(existsSync(join(child.worktree, 'ran'))).toBe(false)
})

test('a finish with nothing to show, or with an invented PR, is refused by name', async () => {
  const vigie = await startVigie()
  const empty = await launchScript(vigie, finish)
  const boasting = await launchScript(
    vigie,
    commit('a.txt'),
    'vigie report milestone "PR opened" --pr https://forge.invalid/acme/app/pull/999',
    finish,
    awaits('take it back'),
    'vigie report milestone "There is no PR"',
    finish,
  )
  await vigie.until(empty.id, refusedBy('deliverable', 'a summary is not a deliverable'))
  await vigie.until(boasting.id, refusedBy('prs', 'pull/999 does not exist'))
  await vigie.tell(boasting.id, 'take it back')
  await vigie.ask(boasting.id, 'merge')
})

test('line comments on the diff reach the agent as one message, and reopen a finished task', async () => {
  const vigie = await startVigie()
  const { id } = await launchScript(vigie, commit('a.txt', 'helo'), finish)
  await vigie.ask(id, 'merge')
  expect((await vigie.cli('amend', id, 'Use tabs')).stderr).toContain('request changes')
  expect((await vigie.cli('diff', id)).stdout).toContain('+helo')
  const { head, files } = await vigie.call('GET /api/tasks/{id}/diff', { id })
  expect(files).toMatchObject([{ path: 'a.txt', status: 'added', added: 1 }])

  const comments = ['A typo', 'And no capital'].map((text) => ({ path: 'a.txt', line: 1, text }))
  const task = await vigie.call('POST /api/tasks/{id}/comments', { id, commit: head, comments })
  expect(task).toMatchObject({ certificate: null, prs: [{ state: 'draft' }] })
  expect(task.messages.filter(({ sender }) => sender === 'person')).toHaveLength(1)
  await expect.poll(() => vigie.heard(id)).toContain('- a.txt:1: A typo\n- a.txt:1: And no capital')
})

test('the manager adds a subtask by a card that names its parent', async () => {
  const { vigie } = await startManagedVigie()
  const parent = await vigie.launch({ title: 'Login', prompt: 'true' })
  const below = (id: string) =>
    use('propose_tasks', { understood: 'A part.', tasks: [{ title: 'Form', prompt: 'true', repo: 'app', parent: id }] })
  const { outcomes } = await chatOf(vigie).turn('Split off the form', below('nope'), below(parent.id))
  expect(outcomes).toEqual(['task_not_found', 'ok'])
  const [ask] = (await vigie.call('GET /api/asks')).items
  expect(ask.text).toContain('Form, a subtask of “Login”')
  await vigie.answer(ask, 'approve')
  await vigie.until(parent.id, { subtasks: [{ title: 'Form' }] })
})
