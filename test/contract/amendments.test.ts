import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { deferred } from '../support/deferred.ts'
import { git } from '../support/git.ts'
import { makeTranscriptUnreadable } from '../support/transcript-outage.ts'
import type { Vigie } from '../support/vigie.ts'
import { COMMIT, FINISH, forEachAgent, startWith } from './agents.ts'

const amend = (vigie: Vigie, id: string, text: string) => vigie.call('POST /api/tasks/{id}/amendments', { id, text })
const statuses = (...all: string[]) => ({ amendments: all.map((status) => ({ status })) })
/** Close to the limit of a message, and far more than either agent keeps of a tool's output. */
const LONG = Array.from({ length: 9000 }, (_, line) => `Rule ${line} holds too.`).join('\n')

forEachAgent((agent, testIf) => {
  testIf('gate')('is amended between two calls, and woken by an amendment when idle', async () => {
    const { vigie, run, hears, timesHeard, rests } = await startWith(agent)
    const slow = (name: string) => ({
      shell: `touch ${name}-began; until [ -e ${name}-go ]; do sleep 0.1; done; touch ${name}-ended`,
    })
    const id = await run([
      slow('first'),
      { together: [{ shell: 'touch next' }, { shell: 'touch sibling' }, FINISH] },
      slow('second'),
      { shell: 'touch later' },
      { shell: 'touch last' },
      { say: 'Resting.' },
    ])
    const { worktree } = await vigie.until(id, { session: 'running' })
    const exists = (name: string) => existsSync(join(worktree, name))

    await expect.poll(() => exists('first-began')).toBe(true)
    await amend(vigie, id, 'Use MySQL')
    expect(await amend(vigie, id, `Use SQLite. ${'Mind the details. '.repeat(435)}`)).toMatchObject({
      status: 'pending',
      superseded: [1],
    })
    await vigie.tell(id, 'No hurry')
    writeFileSync(join(worktree, 'first-go'), '')

    await expect.poll(() => exists('second-began')).toBe(true)
    expect(['first-ended', 'next', 'sibling'].map(exists)).toEqual([true, false, false])
    expect(['Use MySQL', 'Use SQLite', 'No hurry'].map((words) => timesHeard(id, words))).toEqual([0, 1, 1])
    await vigie.until(id, { ...statuses('superseded', 'applied'), certificate: null })

    await amend(vigie, id, LONG)
    writeFileSync(join(worktree, 'second-go'), '')
    await rests(id, 'Resting.')
    expect(['second-ended', 'later', 'last'].map(exists)).toEqual([true, false, true])
    expect(timesHeard(id, LONG)).toBe(1)

    await amend(vigie, id, 'Add an index')
    await hears(id, 'Add an index')
    await vigie.until(id, statuses('superseded', 'applied', 'applied', 'applied'))
    expect([timesHeard(id, 'Use SQLite'), timesHeard(id, 'Add an index')]).toEqual([1, 1])
  })

  testIf('gate')('is not held for ever by an amendment when its transcript cannot be read', async () => {
    const { vigie, run, rests, shows, timesHeard } = await startWith(agent)
    const amended = deferred()
    const held = { shell: 'touch held', until: amended.promise }
    const id = await run([{ say: 'Ready.' }, held, { shell: 'touch after' }, { say: 'Resting.' }])
    await rests(id, 'Ready.')
    await makeTranscriptUnreadable(vigie, id)
    await vigie.tell(id, 'Go on')
    await expect.poll(vigie.model.calls).toBe(2)
    await expect
      .poll(async () => (await vigie.journal(id)).map(({ code }) => code))
      .toContain('notice_transcript_unreadable')

    await amend(vigie, id, 'Use SQLite')
    amended.resolve()
    await shows(id, 'Resting.')
    const { worktree } = await vigie.task(id)
    expect(['held', 'after'].map((name) => existsSync(join(worktree, name)))).toEqual([false, true])
    expect(timesHeard(id, 'Use SQLite')).toBe(1)
  })

  testIf('gate')('is never certified by a finish that raced an amendment', async () => {
    const verify = 'touch "$HOME/verifying"; until [ -e "$HOME/verified" ]; do sleep 0.1; done'
    const { vigie, run, hears, rests, prompt } = await startWith(agent, {
      repo: { files: { '.vigie.yaml': `verify: ${verify}` } },
    })
    const [first, second] = [deferred(), deferred()]
    const finishes = [first, second].map(({ promise }) => ({ ...FINISH, until: promise }))
    const id = await run([COMMIT, ...finishes, { say: 'Finished.' }])

    // The model has been asked for the step in which it finishes.
    await expect.poll(vigie.model.calls).toBe(2)
    await amend(vigie, id, 'Greet in French')
    first.resolve()
    await hears(id, 'Greet in French')
    await vigie.until(id, { ...statuses('applied'), certificate: null })
    expect(existsSync(join(vigie.userHome, 'verifying'))).toBe(false)

    second.resolve()
    await expect.poll(() => existsSync(join(vigie.userHome, 'verifying'))).toBe(true)
    await rests(id, 'Finished.')
    await amend(vigie, id, 'Greet in Welsh')
    await vigie.until(id, statuses('applied', 'applied'))
    writeFileSync(join(vigie.userHome, 'verified'), '')
    const { certificate } = await vigie.until(id, { certificate: { verified: false }, prs: [] })
    expect(certificate.checks.filter(({ result }) => result === 'failed')).toMatchObject([{ name: 'amendments' }])

    await hears(id, 'Your finish was refused')
    await vigie.tell(id, prompt([FINISH]))
    await vigie.until(id, { certificate: { verified: true } })
    await expect(amend(vigie, id, 'Greet in Dutch')).rejects.toMatchObject({ code: 'amendment_too_late' })
  })

  test('starts with what was amended in the queue, and resumes from its checkpoint', async () => {
    const { vigie, run, rests } = await startWith(agent, { config: { maxRunning: 1 } })
    const ahead = await vigie.launch({ agent: 'shell', prompt: 'true' })
    await vigie.until(ahead.id, { session: 'running' })
    const milestone = { tool: 'milestone', input: { text: 'Halfway there' } }
    const id = await run([COMMIT, milestone, { say: 'Resting.' }])
    await amend(vigie, id, '# Use SQLite')
    await vigie.until(id, { session: 'queued', ...statuses('pending') })
    await vigie.call('POST /api/tasks/{id}/abandon', { id: ahead.id })

    // Its first call would have been denied, had the amendment come any later.
    const { worktree } = await vigie.until(id, { ...statuses('applied'), milestone: { text: 'Halfway there' } })
    expect(readFileSync(join(worktree, 'hello.txt'), 'utf8')).toBe('hello\n')
    if (agent !== 'shell') expect(vigie.model.timesHeard('Use SQLite')).toBe(1)
    await rests(id, 'Resting.')

    const commit = git(worktree, 'rev-parse', 'HEAD')
    await vigie.call('POST /api/tasks/{id}/stop', { id })
    await vigie.until(id, { session: 'closed', checkpoints: [{ step: 'Halfway there', commit, amendments: [1] }] })
    await vigie.call('POST /api/tasks/{id}/resume', { id })
    await vigie.until(id, { session: 'running' })
    await vigie.tell(id, 'Go on')
    const told = () =>
      agent === 'shell' ? readFileSync(join(vigie.folder, `prompt-${id}`), 'utf8') : vigie.model.heard()
    await expect.poll(told).toMatch(new RegExp(`Halfway there.*${commit}\\.\\s+Amendment 1 .*\\n# Use SQLite`))
  })

  testIf('subagents')('adds a subtask, which starts from its branch', async () => {
    const { vigie, run, hears } = await startWith(agent)
    const input = { title: 'Read it', agent: 'shell', prompt: 'vigie report milestone "Found $(cat hello.txt)"' }
    const id = await run([COMMIT, { tool: 'add_subtask', input }, { say: 'Handed on.' }])
    const { subtasks } = await vigie.until(id, { subtasks: [{ title: 'Read it' }] })
    await vigie.until(subtasks[0].id, { parent: id, milestone: { text: 'Found hello' } })
    await hears(id, subtasks[0].id)
  })
})
