import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { endProcessTree } from '../../src/host/processes.ts'
import { COMMIT, FINISH, forEachAgent, startWith } from './agents.ts'

const PLAN = { plan: '# Add a greeting\n\n1. Write the file\n2. Commit it' }
const QUESTION = { question: 'Which database?', choices: ['SQLite', 'Postgres'] }
const GUARDED = { shell: 'echo ran >> count.txt', needsApproval: true } as const

forEachAgent((agent, testIf) => {
  testIf('plan')('has its plan sent back, then approved, from Vigie', async () => {
    const { vigie, run, hears, shows, terminal } = await startWith(agent)
    const id = await run([PLAN, { plan: '# Greet, with a rollback\n\n1. Write the file' }, COMMIT, FINISH], {
      plan: true,
      autonomy: 'edits',
    })
    const first = await vigie.ask(id, 'plan')
    expect(first).toMatchObject({ title: 'Plan: Add a greeting', text: expect.stringContaining('2. Commit it') })
    await shows(id, terminal.planDialog)
    await vigie.answer(first, 'Add a rollback step')
    await hears(id, 'Add a rollback step')

    const { asks } = await vigie.until(id, { asks: [{ title: 'Plan: Greet, with a rollback' }] })
    await vigie.answer(asks[0], 'approve')
    await vigie.ask(id, 'merge')
    await expect.poll(() => vigie.screen(id)).not.toContain(terminal.planDialog)
    expect(await vigie.task(id)).toMatchObject({ standingBackUntil: null, notices: [] })
    expect((await vigie.call('GET /api/asks/{id}', { id: asks[0].id })).ending).toMatchObject({
      channel: 'card',
      provisional: false,
    })
  })

  testIf('plan')('raises no ask for a plan that a person at the terminal approves there', async () => {
    const { vigie, run, prompt, rests, shows, presses, terminal } = await startWith(agent)
    const id = await run([{ say: 'Ready.' }], { plan: true })
    await rests(id, 'Ready.')
    await vigie.type(id, prompt([PLAN, { say: 'Implementing.' }]))
    await shows(id, terminal.planDialog)
    await vigie.until(id, { plan: expect.stringContaining('Add a greeting'), asks: [], label: 'working' })

    await presses(id, terminal.approvePlan, terminal.planDialog)
    await shows(id, 'Implementing.')
    const codes = async () => (await vigie.journal(id)).map(({ code }) => code)
    await expect.poll(codes).toContain('journal_plan_approved_in_terminal')
    expect(await codes()).not.toContain('journal_ask_opened')
  })

  testIf('dialogs')('has several questions of one dialog answered one by one', async () => {
    const { vigie, run, hears } = await startWith(agent)
    const id = await run(
      [{ questions: [QUESTION, { question: 'Which port?', choices: ['80', '443'] }] }, { say: 'Chosen.' }],
      { plan: true },
    )
    const { asks } = await vigie.until(id, { asks: [{ choices: QUESTION.choices }, { title: 'Which port?' }] })
    await vigie.answer(asks[1], 'Whichever is free')
    await vigie.answer(asks[0], 'Postgres')
    await hears(id, 'Whichever is free')
    const ending = async () => (await vigie.call('GET /api/asks/{id}', { id: asks[0].id })).ending
    await expect.poll(ending).toMatchObject({ answer: 'Postgres', channel: 'card', provisional: false })
  })

  testIf('dialogs')('keeps its dialog as it is while a message waits, and takes the terminal’s answer', async () => {
    const { vigie, run, shows, presses, hears, timesHeard } = await startWith(agent)
    const id = await run([QUESTION, { say: 'Chosen.' }], { plan: true })
    const ask = await vigie.ask(id, 'question')
    await shows(id, '2. Postgres')
    await vigie.tell(id, 'Use tabs')
    await vigie.until(id, {
      asks: [{ id: ask.id }],
      messages: [{ status: 'waiting', why: 'a dialog is open in the terminal' }],
    })
    expect(await vigie.screen(id)).not.toContain('Use tabs')

    await presses(id, '2', '2. Postgres')
    const ending = async () => (await vigie.call('GET /api/asks/{id}', { id: ask.id })).ending
    await expect.poll(ending).toMatchObject({ answer: 'Postgres', channel: 'terminal' })
    await expect(vigie.answer(ask, 'SQLite')).rejects.toMatchObject({
      status: 409,
      message: expect.stringMatching(/in the terminal.*Postgres/),
    })
    await hears(id, 'Use tabs')
    expect(timesHeard(id, 'Use tabs')).toBe(1)
  })

  testIf('dialogs')('shows a permission’s exact command, and hears why it is denied', async () => {
    const { vigie, run, hears } = await startWith(agent)
    const id = await run([GUARDED, { say: 'Understood.' }])
    const ask = await vigie.ask(id, 'permission')
    expect(ask.text).toContain(GUARDED.shell)
    await vigie.answer(ask, 'Not on a Friday')
    await hears(id, 'Not on a Friday')
    expect(existsSync(join((await vigie.task(id)).worktree, 'count.txt'))).toBe(false)
  })

  testIf('dialogs')('has its ask closed as soon as a slow command is allowed in the terminal', async () => {
    const { vigie, run, presses, terminal } = await startWith(agent)
    const id = await run([{ shell: 'until [ -e go ]; do sleep 0.1; done', needsApproval: true }, { say: 'Over.' }])
    const ask = await vigie.ask(id, 'permission')
    await presses(id, terminal.allow, terminal.permissionDialog)

    const { worktree } = await vigie.until(id, { label: 'working', asks: [] })
    writeFileSync(join(worktree, 'go'), '')
    const ending = async () => (await vigie.call('GET /api/asks/{id}', { id: ask.id })).ending
    await expect.poll(ending).toMatchObject({ answer: 'allow', channel: 'terminal' })
  })

  testIf('dialogs')('has its ask closed when it is killed at the dialog', async () => {
    const { vigie, run } = await startWith(agent)
    const id = await run([GUARDED])
    const ask = await vigie.ask(id, 'permission')
    const { pid } = await vigie.tmux.pane(`vigie-${id}`)
    process.kill(pid, 'SIGKILL')
    await endProcessTree(pid)

    await vigie.until(id, { label: 'session_closed', asks: [] })
    expect((await vigie.call('GET /api/asks/{id}', { id: ask.id })).ending).toMatchObject({
      answer: null,
      why: 'the session closed',
    })
  })

  testIf('dialogs')(
    'gets its answer once, though the server is killed at the dialog and right after the answer',
    async () => {
      const { vigie, run, shows, timesHeard } = await startWith(agent)
      const id = await run([QUESTION, PLAN, GUARDED, { say: 'All over.' }], { plan: true })
      const answers = { question: 'Use flat files', plan: 'approve', permission: 'allow' }
      for (const [kind, answer] of Object.entries(answers)) {
        const ask = await vigie.ask(id, kind)
        await vigie.kill()
        await vigie.start()
        expect((await vigie.task(id)).asks).toEqual([ask])
        await vigie.answer(ask, answer)
        await vigie.kill()
        await vigie.start()
      }

      await shows(id, 'All over.')
      const { worktree } = await vigie.until(id, { asks: [] })
      expect(readFileSync(join(worktree, 'count.txt'), 'utf8')).toBe('ran\n')
      expect(timesHeard(id, 'Use flat files')).toBe(1)
      const settled = async () =>
        (await vigie.call('GET /api/inbox')).settled.map(({ ending }) => [ending.channel, ending.provisional])
      await expect.poll(settled).toEqual(Array(3).fill(['card', false]))
    },
  )

  testIf('dialogs')('has a dialog that opened while the server was down shown and answered', async () => {
    const { vigie, run, shows, terminal } = await startWith(agent)
    const id = await run([
      { shell: 'touch waiting; until [ -e go ]; do sleep 0.1; done' },
      GUARDED,
      { say: 'All over.' },
    ])
    const { worktree } = await vigie.until(id, { session: 'running' })
    await expect.poll(() => existsSync(join(worktree, 'waiting'))).toBe(true)
    await vigie.kill()
    writeFileSync(join(worktree, 'go'), '')
    await shows(id, terminal.permissionDialog)
    await vigie.start()

    await vigie.answer(await vigie.ask(id, 'permission'), 'allow')
    await shows(id, 'All over.')
    expect(readFileSync(join(worktree, 'count.txt'), 'utf8')).toBe('ran\n')
  })
})
