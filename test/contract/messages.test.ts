import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { deferred } from '../support/deferred.ts'
import { ASK, forEachAgent, startWith } from './agents.ts'

const AWKWARD = ['-V now', 'done;', '!rm x', '/exit', 'see @README.md', 'ends with \\']
const LONG = Array.from(
  { length: 300 },
  (_, line) => `${line} 日本語の行と accents éà, long enough to add up to 20 KB`,
).join('\n\n')

forEachAgent((agent, testIf) => {
  test('takes awkward messages as text: whole, once and in order', async () => {
    const { vigie, run, rests, hears, timesHeard, arrived } = await startWith(agent, {
      repo: { files: { x: 'kept', 'README.md': 'Hello' } },
    })
    const id = await run([{ say: 'Ready.' }])
    await rests(id, 'Ready.')
    const texts = [...AWKWARD, `before\x1b[201~\x03after`, LONG]
    for (const text of texts) await vigie.tell(id, text)

    const { worktree, session } = await vigie.until(id, { messages: texts.map(() => ({ status: arrived })) })
    await hears(id, LONG)
    const heard = agent === 'shell' ? vigie.heard(id) : vigie.model.heard()
    const places = [...AWKWARD, LONG].map((text) => heard.indexOf(text))
    expect(places).toEqual(places.filter((place) => place >= 0).toSorted((one, other) => one - other))
    for (const text of ['-V now', 'done;', '!rm x', LONG]) expect(timesHeard(id, text)).toBe(1)
    expect(heard).toMatch(/before.{0,8}after/)
    expect(heard).not.toMatch(/^[!/]/m)
    expect([session, existsSync(join(worktree, 'x'))]).toEqual(['running', true])
  })

  test('leaves a draft as it is, and delivers the message on its own', async () => {
    const { vigie, run, rests, hears, timesHeard, arrived } = await startWith(agent)
    const id = await run([{ say: 'Ready.' }])
    await rests(id, 'Ready.')
    await vigie.draft(id, 'please rena')
    await vigie.tell(id, 'Use tabs')

    // Either it has a channel that types nothing, or it waits and says why.
    await expect
      .poll(async () => (await vigie.task(id)).messages.map(({ status, why }) => why ?? status)[0])
      .toMatch(/draft|delivered/)
    expect(await vigie.screen(id)).toMatch(/[>❯›]\splease rena\s*\n/)
    expect(timesHeard(id, 'please rena')).toBe(0)

    await vigie.type(id, 'me it')
    await hears(id, 'please rename it')
    await vigie.until(id, { messages: [{ status: arrived }] })
    await hears(id, 'Use tabs')
    expect(timesHeard(id, 'Use tabs')).toBe(1)
  })

  test('is never said to have a message that copy mode kept from it', async () => {
    const { vigie, run, rests, hears, timesHeard, arrived } = await startWith(agent)
    const id = await run([{ say: 'Ready.' }])
    await rests(id, 'Ready.')
    vigie.tmuxRun('copy-mode', '-t', `=vigie-${id}:`)
    await vigie.tell(id, 'Use tabs')

    await expect
      .poll(async () => (await vigie.task(id)).messages.map(({ status, why }) => why ?? status)[0])
      .toMatch(/copy mode|delivered/)
    expect(await vigie.tmux.pane(`vigie-${id}`)).toMatchObject({ inCopyMode: true })
    vigie.keys(id, '-X', 'cancel')
    await vigie.until(id, { messages: [{ status: arrived }] })
    await hears(id, 'Use tabs')
    expect(timesHeard(id, 'Use tabs')).toBe(1)
  })

  test('gets a message sent before it has started, and none that was withdrawn', async () => {
    const { vigie, run, hears, timesHeard, arrived } = await startWith(agent, {
      repo: { files: { '.vigie.yaml': 'setup: until [ -e "$VIGIE_HOME/go" ]; do sleep 0.1; done' } },
    })
    const id = await run([{ say: 'Ready.' }])
    const regretted = await vigie.tell(id, 'Delete everything')
    await vigie.tell(id, 'Use tabs')
    await vigie.call('POST /api/tasks/{id}/messages/{messageId}/withdraw', { id, messageId: regretted.id })
    writeFileSync(join(vigie.home, 'go'), '')

    await vigie.until(id, { messages: [{ status: 'withdrawn' }, { status: arrived }] })
    await hears(id, 'Use tabs')
    expect([timesHeard(id, 'Use tabs'), timesHeard(id, 'Delete everything')]).toEqual([1, 0])
  })

  test('never gets a message twice, though the server is killed as it is sent', async () => {
    const { vigie, run, rests, hears, timesHeard, arrived } = await startWith(agent, {
      config: { timings: { proofWithin: '5s' } },
    })
    const id = await run([{ say: 'Ready.' }])
    await rests(id, 'Ready.')
    await vigie.tell(id, 'Use tabs')
    await hears(id, 'Use tabs')
    await vigie.kill()
    await vigie.start()

    await vigie.tell(id, 'Then rest')
    await hears(id, 'Then rest')
    // With no transcript to look in, a send that the kill cut short is a visible failure.
    const first = agent === 'shell' ? expect.stringMatching(/sent|failed/) : arrived
    await vigie.until(id, { messages: [{ status: first }, { status: arrived }] })
    expect(timesHeard(id, 'Use tabs')).toBe(1)
  })

  testIf('transcript')('gets a message in mid-turn, without its command being cut', async () => {
    const { vigie, run, hears, timesHeard } = await startWith(agent)
    const hold = deferred()
    const slow = { shell: 'touch started; until [ -e go ]; do sleep 0.1; done; touch completed' }
    const id = await run([slow, { shell: 'true' }, { shell: 'true' }, { say: 'Over.', until: hold.promise }])
    const { worktree } = await vigie.until(id, { session: 'running' })
    await expect.poll(() => existsSync(join(worktree, 'started'))).toBe(true)
    await vigie.tell(id, 'Use tabs')
    writeFileSync(join(worktree, 'go'), '')

    await hears(id, 'Use tabs')
    await vigie.until(id, { messages: [{ status: 'delivered' }] })
    await expect.poll(() => existsSync(join(worktree, 'completed'))).toBe(true)
    hold.resolve()
    expect(timesHeard(id, 'Use tabs')).toBe(1)
  })

  testIf('transcript')('has its question closed by a typed choice, and left open by anything else', async () => {
    const { vigie, run, shows, hears } = await startWith(agent)
    const id = await run([ASK, { say: 'Asked.' }, { say: 'Noted that.' }, { say: 'Noted this.' }])
    const ask = await vigie.ask(id, 'question')
    await shows(id, 'Asked.')

    // Text that Vigie puts there is not a person's typing, whatever it says.
    await vigie.tell(id, 'B')
    await shows(id, 'Noted that.')
    await vigie.until(id, { asks: [{ typedAt: null }], messages: [{ status: 'delivered' }], standingBackUntil: null })

    await vigie.type(id, 'add a test first')
    await vigie.until(id, { label: 'needs_you', asks: [{ id: ask.id, typedAt: expect.any(String) }] })
    await shows(id, 'Noted this.')

    await vigie.type(id, 'option B')
    await hears(id, 'option B')
    await vigie.until(id, { asks: [] })
    const { ending } = await vigie.call('GET /api/asks/{id}', { id: ask.id })
    expect(ending).toMatchObject({
      answer: 'Rename the databases',
      channel: 'terminal',
      by: 'person',
      evidence: 'option B',
    })
  })

  testIf('transcript')('reads a change of control at its next turn, and starts none for it', async () => {
    const { vigie, run, rests, hears } = await startWith(agent)
    const id = await run([{ say: 'Ready.' }])
    await rests(id, 'Ready.')
    const calls = vigie.model.calls()
    await vigie.call('POST /api/tasks/{id}/control', { id, control: 'manager' })
    await vigie.type(id, 'carry on')
    await hears(id, 'Control: manager')
    await vigie.until(id, { messages: [{ status: 'delivered' }], follows: 'Manager standing back' })
    expect(vigie.model.calls()).toBe(calls + 1)
  })
})
