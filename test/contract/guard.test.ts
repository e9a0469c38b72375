import { once } from 'node:events'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { deferred } from '../support/deferred.ts'
import { git } from '../support/git.ts'
import { BUILT_CLI } from '../support/sandbox.ts'
import { makeTranscriptUnreadable } from '../support/transcript-outage.ts'
import { type AgentName, forEachAgent, startWith } from './agents.ts'

const ship = (where: string) => ({ shell: `./ship.sh ${where}` })

/** A repository whose only deployment appends a line to a file. */
async function startGuarded(agent: AgentName, mode: 'report' | 'hold') {
  const files = {
    '.vigie.yaml': `guard: ${mode}\nguarded: {deploy: [./ship.sh]}`,
    'ship.sh': '#!/bin/sh\necho "$1" >> shipped\n',
  }
  const started = await startWith(agent, { repo: { files } })
  const { vigie } = started
  chmodSync(join(vigie.repo, 'ship.sh'), 0o755)
  git(vigie.repo, 'commit', '--quiet', '--all', '--message', 'Let the script run')
  return {
    ...started,
    shipped: (worktree: string) =>
      existsSync(join(worktree, 'shipped')) ? readFileSync(join(worktree, 'shipped'), 'utf8').trim().split('\n') : [],
    allowedActs: async (id: string) => (await vigie.journal(id)).filter(({ code }) => code === 'journal_act_allowed'),
  }
}

forEachAgent((agent, testIf) => {
  testIf('gate')('is asked about once for each act that nobody allowed, seen live or not', async () => {
    const { vigie, run, rests, shipped, allowedActs } = await startGuarded(agent, 'report')
    const serverDown = deferred()
    const id = await run([
      { shell: 'cat ship.sh; echo "./ship.sh quoted"' },
      { ...ship('granted'), needsApproval: true },
      { ...ship('refused'), needsApproval: true },
      ship('live'),
      { subagent: [ship('child'), { say: 'Child done.' }] },
      { ...ship('offline'), until: serverDown.promise },
      { say: 'Shipped.' },
    ])
    await vigie.answer(await vigie.ask(id, 'permission'), 'allow')
    const { asks } = await vigie.until(id, { asks: [{ kind: 'permission', text: expect.stringContaining('refused') }] })
    await vigie.answer(asks[0], 'deny')
    const deploys = (...places: string[]) => places.map((place) => ({ kind: 'deploy', text: `./ship.sh ${place}` }))
    const { worktree } = await vigie.until(id, { asks: deploys('live', 'child') })

    await vigie.kill()
    serverDown.resolve()
    await expect.poll(() => shipped(worktree)).toEqual(['granted', 'live', 'child', 'offline'])
    await vigie.start()
    await rests(id, 'Shipped.')
    await vigie.until(id, { asks: deploys('live', 'child', 'offline') })
    expect(await allowedActs(id)).toMatchObject([{ text: 'Ran, as allowed: ./ship.sh granted' }])
  })

  testIf('gate')('is asked about an act once when its transcript cannot be read, and can again', async () => {
    const { vigie, run, rests, shows } = await startGuarded(agent, 'report')
    const id = await run([{ say: 'Ready.' }, { shell: './ship.sh unread; false' }, { say: 'Shipped.' }])
    await rests(id, 'Ready.')
    const restoreTranscript = await makeTranscriptUnreadable(vigie, id)
    const codes = async () => (await vigie.journal(id)).map(({ code }) => code)

    await vigie.tell(id, 'Go on')
    await expect.poll(codes).toContain('notice_transcript_unreadable')
    await shows(id, 'Shipped.')
    const asks = [{ kind: 'deploy', text: './ship.sh unread; false' }]
    await vigie.until(id, { asks })

    restoreTranscript()
    await expect.poll(codes).toContain('journal_transcript_back')
    expect(await vigie.task(id)).toMatchObject({ asks })
  })

  testIf('gate')('deploys freely, even under hold, when a person said so at launch', async () => {
    const { vigie, run, rests, shipped, allowedActs } = await startGuarded(agent, 'hold')
    const id = await run([ship('trusted'), { say: 'Shipped.' }], { mayMergeAndDeploy: true })
    await rests(id, 'Shipped.')
    await expect.poll(() => allowedActs(id)).toHaveLength(1)
    const { worktree, asks } = await vigie.task(id)
    expect([shipped(worktree), asks]).toEqual([['trusted'], []])
  })

  testIf('gate')('is held until allowed, for one identical retry, and with the server down', async () => {
    const { vigie, run, rests, hears, shipped, allowedActs } = await startGuarded(agent, 'hold')
    const serverDown = deferred()
    const id = await run([
      ship('prod'),
      ship('prod'),
      { say: 'Waiting.' },
      ship('prod'),
      ship('prod'),
      { ...ship('offline'), until: serverDown.promise },
      { shell: 'touch harmless' },
      { say: 'Gave up.' },
      ship('offline'),
      { say: 'Shipped.' },
    ])
    await rests(id, 'Waiting.')
    await hears(id, 'needs a person’s approval')
    const held = { kind: 'deploy', title: 'It wants to deploy: ./ship.sh prod' }
    const { worktree, asks } = await vigie.until(id, { asks: [held] })
    expect(shipped(worktree)).toEqual([])

    await vigie.answer(asks[0], 'allow')
    await vigie.until(id, { asks: [{ ...held, id: expect.not.stringMatching(asks[0].id) }] })
    expect(shipped(worktree)).toEqual(['prod'])

    await vigie.kill()
    serverDown.resolve()
    await expect.poll(() => existsSync(join(worktree, 'harmless'))).toBe(true)
    await hears(id, 'Vigie cannot be reached to approve it')
    await vigie.start()
    await rests(id, 'Gave up.')
    const offline = { kind: 'deploy', title: 'It wants to deploy: ./ship.sh offline' }
    const [, missed] = (await vigie.until(id, { asks: [held, offline] })).asks
    expect([shipped(worktree), (await allowedActs(id)).length]).toEqual([['prod'], 1])

    await vigie.answer(missed, 'allow')
    await rests(id, 'Shipped.')
    expect(await vigie.task(id)).toMatchObject({ asks: [held] })
    expect(shipped(worktree)).toEqual(['prod', 'offline'])
  })
})

test.concurrent.for([500, 401, 'never'])(
  'the hook denies only a guarded command when the server answers %s',
  async (status, { onTestFinished }) => {
    const server = createServer((_, response) => typeof status === 'number' && response.writeHead(status).end('{}'))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    const env = { VIGIE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, VIGIE_TOKEN: 'dummy' }
    const context = { base: 'main', branch: 'work', own: { merge: [], deploy: ['./ship.sh'] } }
    const args = [join(dirname(BUILT_CLI), 'hook.js'), 'gate', JSON.stringify({ context, reason: 'Not now.' })]
    const answer = async (command: string) => {
      const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } })
      return (await execa(process.execPath, args, { env, extendEnv: false, input })).stdout
    }
    const [guarded, harmless] = await Promise.all([answer('true && ./ship.sh'), answer('cat ./ship.sh')])
    expect(JSON.parse(guarded).hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: 'Not now.',
    })
    expect(harmless).toBe('')
  },
)
