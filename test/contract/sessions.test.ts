import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isAlive } from '../../src/host/processes.ts'
import { deferred } from '../support/deferred.ts'
import { git } from '../support/git.ts'
import { ASK, forEachAgent, startWith } from './agents.ts'

const UNCOMMITTED = {
  shell: 'echo staged > staged.txt && git add staged.txt && echo changed >> README.md && echo new > untracked.txt',
}
const WITH_README = { repo: { files: { 'README.md': 'Hello\n' } } }

forEachAgent((agent, testIf) => {
  test('is stopped by a person, and two resumes at once make one process', async () => {
    const { vigie, run, hears, shows } = await startWith(agent)
    const id = await run([ASK, { say: 'Asked.' }])
    const ask = await vigie.ask(id, 'question')
    await shows(id, agent === 'shell' ? '>' : 'Asked.')
    const { pid } = await vigie.tmux.pane(`vigie-${id}`)
    await vigie.call('POST /api/tasks/{id}/stop', { id })
    await vigie.until(id, { label: 'session_closed', asks: [] })
    await expect.poll(() => isAlive(pid)).toBe(false)
    expect((await vigie.call('GET /api/asks')).items).toEqual([])

    await Promise.all([1, 2].map(() => vigie.call('POST /api/tasks/{id}/resume', { id })))
    const { asks } = await vigie.until(id, { session: 'running', asks: [{ id: ask.id }] })
    await vigie.answer(asks[0], 'Use both')
    await hears(id, 'Use both')
    expect((await vigie.journal(id)).filter(({ code }) => code === 'journal_resumed')).toHaveLength(1)
  })

  testIf('transcript')('waits at its trust dialog with one ask, and then gets the whole prompt', async () => {
    const { vigie, prompt, hears, shows, timesHeard } = await startWith(agent, { untrusted: true })
    const words = `First line\n\n!second line ${prompt([{ say: 'Trusted.' }])}`
    const { id } = await vigie.launch({ agent, prompt: words })
    const ask = await vigie.ask(id, 'blocked')
    expect(ask).toMatchObject({ terminal: true, title: expect.stringMatching(/trust/i) })
    await vigie.tell(id, 'Use tabs')
    await vigie.kill()
    await vigie.start()
    expect(await vigie.task(id)).toMatchObject({ session: 'starting', asks: [ask], messages: [{ status: 'waiting' }] })
    expect(vigie.model.calls()).toBe(0)

    // Claude Code preselects "No", and Codex "Trust".
    if (agent === 'claude') {
      vigie.keys(id, 'Down')
      await shows(id, '❯ Yes')
    }
    vigie.keys(id, 'Enter')
    await hears(id, 'Use tabs')
    await vigie.until(id, { session: 'running', asks: [] })
    expect(timesHeard(id, words)).toBe(1)
  })

  testIf('transcript')(
    'is followed through compaction and into a fresh conversation, and quitting is no loss',
    async () => {
      const { vigie, run, rests, shows, prompt, terminal } = await startWith(agent)
      const id = await run([{ say: 'Ready.' }])
      await rests(id, 'Ready.')
      const { conversation } = await vigie.task(id)
      await vigie.type(id, '/compact')
      await expect.poll(() => vigie.screen(id)).toMatch(/compacted/i)
      expect(await vigie.task(id)).toMatchObject({ conversation, session: 'running' })

      await vigie.type(id, terminal.fresh)
      await expect.poll(() => vigie.screen(id)).not.toMatch(/compacted/i)
      await vigie.until(id, { conversation: expect.not.stringContaining(conversation) })
      await vigie.type(id, prompt([ASK, { say: 'Asked afresh.' }]))
      await shows(id, 'Asked afresh.')
      await vigie.type(id, 'option A')
      const after = await vigie.until(id, {
        session: 'running',
        asks: [],
        conversation: expect.not.stringContaining(conversation),
      })
      expect((await vigie.call('GET /api/tasks')).items).toMatchObject([{ id: after.id }])

      await shows(id, 'Done.')
      await vigie.type(id, terminal.quit)
      await vigie.until(id, { label: 'session_closed' })
      expect((await vigie.call('GET /api/asks')).items).toEqual([])
    },
  )

  testIf('transcript')('has its turn ended by Esc, before or after any output', async () => {
    const { vigie, run, rests, prompt } = await startWith(agent, { config: { timings: { idleAfter: '1s' } } })
    const never = deferred()
    const id = await run([{ say: 'Ready.' }])
    await rests(id, 'Ready.')
    for (const steps of [
      [{ shell: 'true' }, { say: 'Late.', until: never.promise }],
      [{ say: 'Late.', until: never.promise }],
    ]) {
      const calls = vigie.model.calls()
      await vigie.type(id, prompt(steps))
      await expect.poll(() => vigie.model.calls()).toBe(calls + steps.length)
      await vigie.until(id, { label: 'working', why: 'The agent is at work' })
      vigie.keys(id, 'Escape')
      await vigie.until(id, { label: 'idle' })
    }
    never.resolve()
  })

  testIf('transcript')('takes messages at once with a quiet server in the background, and turns idle', async () => {
    const { vigie, run, rests, hears } = await startWith(agent, { config: { timings: { idleAfter: '2s' } } })
    const id = await run([{ shell: 'sleep 600', background: true }, { say: 'Serving.' }])
    await rests(id, 'Serving.')
    await vigie.tell(id, 'Use tabs')
    await hears(id, 'Use tabs')
    await vigie.until(id, { label: 'idle', notices: [expect.stringContaining('sleep 600')] })
  })
})

test('after tmux and Vigie are both killed, one action resumes every task, with its work intact', async () => {
  const { vigie, prompt, shows } = await startWith('claude', WITH_README)
  const script = (agent: string) =>
    agent === 'shell'
      ? `${UNCOMMITTED.shell}; echo Paused.`
      : `I am the ${agent} task ${prompt([UNCOMMITTED, { say: 'Paused.' }])}`
  const ids = []
  for (const agent of ['claude', 'codex', 'shell'])
    ids.push((await vigie.launch({ agent, title: agent, prompt: script(agent) })).id)
  for (const id of ids) await shows(id, 'Paused.')
  const before = await Promise.all(ids.map((id) => vigie.until(id, { session: 'running' })))

  await vigie.kill()
  await vigie.tmux.stopServer()
  await vigie.start()
  const resumed = await vigie.cli('resume', '--json')
  expect(JSON.parse(resumed.stdout).items.map(({ id }) => id)).toEqual(ids)

  for (const { id, agent, conversation, worktree } of before) {
    await vigie.tell(id, `Welcome back, ${agent}`)
    const status = agent === 'shell' ? 'sent' : 'delivered'
    await vigie.until(id, {
      session: 'running',
      conversation,
      worktree,
      messages: expect.arrayContaining([expect.objectContaining({ sender: 'person', status })]),
    })
    expect(
      git(worktree, 'status', '--short')
        .split('\n')
        .map((line) => line.trim()),
    ).toEqual(['M README.md', 'A  staged.txt', '?? untracked.txt'])
    if (agent === 'shell') continue
    const transcript = readFileSync((await vigie.task(id)).transcript, 'utf8')
    expect(transcript).toContain(`I am the ${agent} task`)
    expect(transcript).toContain(`Welcome back, ${agent}`)
    expect(readFileSync(join(worktree, 'README.md'), 'utf8')).toBe('Hello\nchanged\n')
  }
})
