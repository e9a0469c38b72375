import { setTimeout } from 'node:timers/promises'
import { expect } from 'vitest'
import { forEachAgent, startWith } from './agents.ts'

const QUESTION = { question: 'Which database?', choices: ['SQLite', 'Postgres'] }

/** Starts the agent as a person would, with none of Vigie's settings, in a pane that the test can type in. */
async function startOutside({ vigie }, agent: string) {
  const { command, env } = vigie.agents[agent]
  // With no flag, Codex would start a daemon that outlives the test.
  const flags = agent === 'codex' ? ['-c', 'analytics.enabled=false'] : ['--permission-mode', 'plan']
  await vigie.tmux.start({
    name: 'vigie-outside',
    cwd: vigie.repo,
    command: [...command, ...flags],
    env: { ...vigie.env, ...env },
  })
  await expect.poll(() => vigie.screen('outside')).toMatch(/plan mode on|← for agents/)
  if (agent !== 'codex') return
  // Codex draws its prompt before its session is ready, and then forgets a mode that was chosen meanwhile.
  const isPlanning = async () => /Plan mode/i.test((await vigie.screen('outside')).split('› Ask Codex').at(-1))
  const staysPlanning = async () => {
    if (!(await isPlanning())) vigie.keys('outside', 'BTab')
    await setTimeout(3000)
    return isPlanning()
  }
  await expect.poll(staysPlanning).toBe(true)
}

forEachAgent((agent, testIf) => {
  testIf('transcript')('is adopted with its pending question, only read, and then relaunched under Vigie', async () => {
    const world = await startWith(agent)
    const { vigie, prompt, shows, presses, hears, terminal } = world
    await startOutside(world, agent)
    await vigie.type('outside', prompt([QUESTION, { say: 'Chosen.' }]))
    await shows('outside', '2. Postgres')

    await expect.poll(async () => (await vigie.cli('--no-open')).stdout).toContain('vigie adopt')
    const [{ id }] = JSON.parse((await vigie.cli('adopt', '--json')).stdout).items
    const ask = await vigie.ask(id, 'question')
    const { conversation } = await vigie.until(id, { adopted: true, repo: 'app', agent, asks: [{ terminal: true }] })
    await expect(vigie.answer(ask, 'SQLite')).rejects.toMatchObject({ code: 'ask_in_terminal' })
    await expect(vigie.tell(id, 'Hello')).rejects.toMatchObject({ code: 'adopted_read_only' })

    await presses('outside', '2', '2. Postgres')
    await vigie.until(id, { asks: [], label: 'working' })
    await shows('outside', 'Chosen.')
    await vigie.type('outside', terminal.quit)
    await expect.poll(() => vigie.tmux.pane('vigie-outside')).toMatchObject({ dead: true })

    await vigie.call('POST /api/tasks/{id}/resume', { id })
    await vigie.tell(id, 'Welcome to Vigie')
    await hears(id, 'Welcome to Vigie')
    await vigie.until(id, { adopted: false, conversation, worktree: vigie.repo, messages: [{ status: 'delivered' }] })
    expect((await vigie.call('GET /api/adoptable')).items).toEqual([])
  })
})
