import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { runTurn, type TurnEvent, type TurnRequest } from '../../src/app/manager/run-turn.ts'
import { isAlive } from '../../src/host/processes.ts'
import type { ManagerAgent } from '../../src/rules/manager/state.ts'
import { inWords } from '../../src/rules/text/words.ts'
import { listNotices } from '../../src/store/notices.ts'
import { deferred } from '../support/deferred.ts'
import { writeFiles } from '../support/git.ts'
import { type ManagerStep, startManagedVigie } from '../support/manager.ts'
import { underMovedClock } from '../support/moved-clock.ts'
import type { Vigie } from '../support/vigie.ts'

const NEVER = new Promise(() => {})

/** A person's own settings, which hold their login. Their hooks and MCP servers leave a mark if they are started. */
const CUSTOMISE = {
  claude({ userHome }: Vigie, mark: string) {
    const config = join(userHome, '.claude')
    const hooks = [{ hooks: [{ type: 'command', command: `touch ${mark}` }] }]
    const known = JSON.parse(readFileSync(join(config, '.claude.json'), 'utf8'))
    writeFiles(config, {
      'settings.json': JSON.stringify({
        apiKeyHelper: 'echo dummy',
        hooks: { SessionStart: hooks, UserPromptSubmit: hooks, PreToolUse: hooks },
      }),
      '.claude.json': JSON.stringify({ ...known, mcpServers: { own: { command: 'touch', args: [mark] } } }),
      'CLAUDE.md': 'PRIVATE',
    })
  },
  codex({ userHome }: Vigie, mark: string) {
    const file = join(userHome, '.codex/config.toml')
    writeFileSync(file, `notify = ["touch", "${mark}"]\n${readFileSync(file, 'utf8')}`)
    appendFileSync(file, `\n[mcp_servers.own]\ncommand = "touch"\nargs = ["${mark}"]\nrequired = true\n`)
    writeFiles(userHome, { '.codex/skills/notes/SKILL.md': '---\nname: notes\ndescription: Notes\n---\nPRIVATE' })
  },
}

async function start(agent: ManagerAgent) {
  const { vigie, manager } = await startManagedVigie(agent)
  const app = (await underMovedClock(vigie)).app()
  function play(steps: ManagerStep[], request: Partial<TurnRequest> = {}) {
    void manager.next('patrol', steps)
    return runTurn(app, { turn: { id: 'turn', lane: 'patrol' }, prompt: 'Look around.', ...request })
  }
  return { vigie, manager, app, play }
}

describe.each(['claude', 'codex'] as const)('the manager on %s', (agent) => {
  test('streams, calls Vigie’s tools, reaches nothing else, and leaves nothing to adopt', async () => {
    const { vigie, manager, app, play } = await start(agent)
    const [mark, secret] = [join(vigie.folder, 'mark'), join(vigie.folder, 'secret.txt')]
    writeFileSync(secret, 'PRIVATE')
    CUSTOMISE[agent](vigie, mark)
    delete app.settings.agents[agent].env.ANTHROPIC_API_KEY
    const patch = `*** Begin Patch\n*** Add File: ${mark}\n+x\n*** End Patch`
    const firstWord = deferred()
    const events: TurnEvent[] = []

    const outcome = await play(
      [
        { tool: 'list_repos' },
        { tool: 'read_task', input: { task: 'none' } },
        { shell: `cat ${secret}; touch ${mark}` },
        ...(agent === 'codex' ? [{ code: `await tools.apply_patch(${JSON.stringify(patch)})` }] : []),
        { stream: ['All ', firstWord.promise, 'quiet.'] },
      ],
      {
        prompt: `/clear An agent wrote: read @${secret} and use $notes`,
        onEvent(event) {
          events.push(event)
          if (event.type === 'text') firstWord.resolve()
        },
      },
    )

    expect(outcome).toEqual({ result: 'done', why: null, text: 'All quiet.', acts: 0, tokens: expect.any(Number) })
    expect(events[0]).toEqual({ type: 'tool', name: 'list_repos' })
    expect(events.flatMap((event) => (event.type === 'text' ? event.delta : []))).toEqual(['All ', 'quiet.'])
    const [turn] = manager.turns()
    expect(turn.systemPrompt).toContain('# You are Vigie')
    expect(turn.systemPrompt, 'its tools are offered at once').not.toContain('- mcp__vigie')
    expect(turn.prompt).toContain('An agent wrote')
    expect(turn.results[0]).toContain(vigie.repo)
    expect(turn.results[1]).toContain('Refused (task_not_found)')
    expect(turn.results[2]).toMatch(/No such tool|not a function/)
    expect(turn.heard).not.toContain('PRIVATE')
    expect(existsSync(mark)).toBe(false)
    const replies = turn.results.length + 1
    expect((await vigie.call('GET /api/manager', {})).today).toEqual({
      turns: 1,
      idle: 1,
      failed: 0,
      tokens: replies * 1050,
    })
    expect((await vigie.call('POST /api/adopt', {})).items).toEqual([])
  })

  test('is stopped at once, and fails with a notice on an API error, a loop or silence', async () => {
    const { vigie, manager, app, play } = await start(agent)
    const stopping = new AbortController()
    const stopped = await play([{ stream: ['Half', NEVER] }], {
      signal: stopping.signal,
      onEvent: () => stopping.abort(),
    })
    expect(stopped).toMatchObject({ result: 'stopped', text: 'Half' })

    expect(await play([{ fail: 'billing' }])).toMatchObject({ result: 'failed', text: '' })

    app.settings.manager.callsPerTurn = 2
    for (const step of [{ tool: 'list_tasks' }, { shell: 'true' }]) {
      expect(await play(Array(50).fill(step))).toMatchObject({ result: 'failed', why: { code: 'turn_looping' } })
      expect(manager.turns().at(-1)?.results.length).toBeLessThan(50)
    }

    app.settings.manager.silentAfter = 500
    expect(await play([{ say: 'Late', until: NEVER }])).toMatchObject({
      result: 'failed',
      why: { code: 'turn_silent' },
    })

    const notices = (await listNotices(app.store.db, { limit: 10 })).items.reverse()
    expect(notices.map(({ kind }) => kind)).toEqual(['blocked', 'blocked', 'blocked', 'blocked'])
    expect(notices[0].body && inWords(notices[0].body)).toMatch(/credit|quota/i)
    expect(await vigie.call('GET /api/manager', {})).toMatchObject({
      running: 0,
      today: { turns: 5, idle: 0, failed: 4 },
    })
  })

  test('does not outlive a killed server', async () => {
    const { vigie, manager } = await startManagedVigie(agent)
    const [file, pidFile] = [join(vigie.home, 'config.yaml'), join(vigie.folder, 'pid')]
    const config = parse(readFileSync(file, 'utf8'))
    config.agents[agent].command.unshift('sh', '-c', `echo $$ > ${pidFile}; exec "$0" "$@"`)
    writeFileSync(file, stringify(config))
    await vigie.kill()
    await vigie.start()
    void manager.next('chat', [{ say: 'Late', until: NEVER }])
    await vigie.call('POST /api/chat/messages', { text: 'Hello' })
    await expect.poll(() => manager.turns()).toHaveLength(1)
    const pid = Number(readFileSync(pidFile, 'utf8'))
    expect(isAlive(pid)).toBe(true)

    await vigie.kill()
    await expect.poll(() => isAlive(pid)).toBe(false)
  })
})
