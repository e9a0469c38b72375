import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { git } from '../support/git.ts'
import { ASK, COMMIT, FINISH, forEachAgent, startWith } from './agents.ts'

forEachAgent((agent, testIf) => {
  test('reports, commits and finishes; is certified, merged and done', async () => {
    const { vigie, run, hears, timesHeard } = await startWith(agent, {
      repo: { files: { '.vigie.yaml': 'verify: test -f hello.txt' } },
    })
    const steps = [
      { text: 'Write it', status: 'done' },
      { text: 'Commit it', status: 'active' },
    ]
    const id = await run([
      { tool: 'set_steps', input: { steps } },
      COMMIT,
      { tool: 'milestone', input: { text: 'Committed' } },
      FINISH,
    ])

    const merge = await vigie.ask(id, 'merge')
    expect(await vigie.task(id)).toMatchObject({
      steps,
      milestone: { text: 'Committed' },
      certificate: { verified: true },
    })
    await hears(id, 'From Vigie: Your work is certified')
    await vigie.answer(merge, 'merge')

    expect(await vigie.task(id)).toMatchObject({ label: 'done', asks: [], prs: [{ state: 'merged' }] })
    expect(git(vigie.repo, 'show', 'main:hello.txt')).toBe('hello')
    // The merge starts no turn, and is read with the next message.
    expect(timesHeard(id, 'was merged into main')).toBe(0)
    await vigie.tell(id, 'Thank you')
    await hears(id, 'Thank you')
    expect(timesHeard(id, 'was merged into main')).toBe(1)
  })

  test('is told why its finish was refused, and passes once that is mended', async () => {
    const { vigie, run, hears } = await startWith(agent)
    const id = await run([{ shell: 'echo hello > hello.txt' }, FINISH, { say: 'Finished.' }, { say: 'Looking.' }])
    await hears(id, 'Your finish was refused')
    await hears(id, 'uncommitted changes: hello.txt')
    expect(await vigie.task(id)).toMatchObject({ certificate: { verified: false }, prs: [], asks: [] })
  })

  test('gets the answer to its question once, whoever answers second', async () => {
    const { vigie, run, hears, timesHeard, arrived } = await startWith(agent)
    const id = await run([ASK, { say: 'Asked.' }])
    const ask = await vigie.ask(id, 'question')

    const answers = await Promise.allSettled([vigie.answer(ask, 'Use both'), vigie.cli('answer', ask.id, 'Use both')])
    const won = answers.filter(
      (answer) => answer.status === 'fulfilled' && !('failed' in answer.value && answer.value.failed),
    )
    expect(won).toHaveLength(1)
    await hears(id, 'Use both')
    await vigie.until(id, { asks: [], messages: [{ sender: 'person', status: arrived }] })
    expect(timesHeard(id, 'Use both')).toBe(1)
  })

  test('keeps working while the server is down, and what it reported is applied once', async () => {
    const { vigie, run } = await startWith(agent)
    const waitForGo = { shell: 'touch waiting; until [ -e go ]; do sleep 0.1; done; rm waiting go' }
    const id = await run([
      waitForGo,
      { tool: 'milestone', input: { text: 'Made offline' } },
      ASK,
      { shell: 'touch reported' },
      { say: 'Asked.' },
    ])
    const { worktree } = await vigie.until(id, { session: 'running' })
    await expect.poll(() => existsSync(join(worktree, 'waiting'))).toBe(true)

    await vigie.kill()
    writeFileSync(join(worktree, 'go'), '')
    await expect.poll(() => existsSync(join(worktree, 'reported'))).toBe(true)
    await vigie.start()

    await vigie.ask(id, 'question')
    expect((await vigie.journal(id)).filter(({ code }) => code === 'journal_milestone')).toMatchObject([
      { text: 'Milestone: Made offline' },
    ])
  })

  testIf('transcript')('is given the protocol, and its own to-do list becomes the steps', async () => {
    const { vigie, run } = await startWith(agent)
    const todos = [
      { text: 'Read', status: 'done' },
      { text: 'Write', status: 'active' },
    ] as const
    const id = await run([{ todos: [...todos] }, { say: 'Listed.' }])
    await vigie.until(id, { steps: todos, why: 'Write' })
    await expect.poll(async () => (await vigie.task(id)).tokens).toBeGreaterThan(0)
    expect(`${vigie.model.heard()} ${vigie.model.systemPrompts()}`).toContain(`task ${id}, supervised by Vigie`)
  })

  testIf('subagents')('has its sub-agent’s milestone refused, by tool and by command', async () => {
    const { vigie, run, shows } = await startWith(agent)
    const subagent = [
      { tool: 'milestone', input: { text: 'From the child' } },
      { shell: 'vigie report milestone "From its shell"' },
      { shell: 'touch child-ran' },
      { say: 'Child done.' },
    ]
    const id = await run([
      { subagent },
      { tool: 'milestone', input: { text: 'From the parent' } },
      { say: 'All over.' },
    ])
    await shows(id, 'All over.')
    const { worktree } = await vigie.until(id, { milestone: { text: 'From the parent' } })
    expect(existsSync(join(worktree, 'child-ran'))).toBe(true)
    expect((await vigie.journal(id)).filter(({ code }) => code === 'journal_milestone')).toHaveLength(1)
  })

  testIf('transcript')('raises one ask for an API failure, and goes on at Retry', async () => {
    const { vigie, run, shows } = await startWith(agent)
    const id = await run([{ fail: 'usage_limit' }, { say: 'Back at work.' }])
    await vigie.answer(await vigie.ask(id, 'blocked'), 'retry')
    await shows(id, 'Back at work.')
    await vigie.until(id, { label: 'working', asks: [], messages: [{ sender: 'server', status: 'delivered' }] })
  })
})
