import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT } from '../support/sandbox.ts'
import { scratchFolder } from '../support/scratch.ts'
import { adopt, type Launched, launch } from './agents.ts'
import { audit } from './audit.ts'
import { type Rig, startRig } from './rig.ts'

const HOUR_MS = 3_600_000

function jumpingClock() {
  const file = join(scratchFolder(), 'jumps.json')
  const jumps: { at: number; byMs: number }[] = []
  writeFileSync(file, '[]')
  return {
    env: {
      CLOCK_JUMPS: file,
      NODE_OPTIONS: `--require ${JSON.stringify(join(PROJECT, 'test/chaos/shifted-clock.cjs'))}`,
    },
    now: () => jumps.reduce((time, { byMs }) => time + byMs, Date.now()),
    jump(byMs: number) {
      jumps.push({ at: Date.now(), byMs })
      writeFileSync(`${file}.new`, JSON.stringify(jumps))
      renameSync(`${file}.new`, file)
    },
  }
}

/** tmux would wake a pane's process that was stopped, so it goes to sleep first and wakes last. */
async function whileAsleep(rig: Rig, meanwhile: () => void) {
  const pids = [rig.pid(), await rig.tmuxPid(), ...(await rig.panes()).map(({ pid }) => -pid)]
  for (const pid of pids) process.kill(pid, 'SIGSTOP')
  try {
    meanwhile()
  } finally {
    for (const pid of pids.reverse()) process.kill(pid, 'SIGCONT')
  }
}

const labelOf = async ({ person }: Launched) => (await person.read()).label

async function codesOf(rig: Rig, { id }: Launched) {
  return (await rig.call('GET /api/tasks/{id}/journal', { id, limit: 1000 })).items.map(({ code }) => code)
}

test('a night’s sleep closes no session and raises no ask, and what fell due meanwhile happens', async () => {
  const clock = jumpingClock()
  const rig = await startRig({ env: clock.env })
  const [busy, asking, outside] = await Promise.all([launch(rig), launch(rig), adopt(rig, clock.now)])
  await busy.agent.draft()
  await asking.agent.run(`vigie report ask Now? --due ${new Date(clock.now() + 4 * HOUR_MS).toISOString()}`)
  expect([await labelOf(busy), await labelOf(asking)]).toEqual(['working', 'needs_you'])

  await whileAsleep(rig, () => clock.jump(9 * HOUR_MS))
  // Nothing but the server's timer can bring these about, and it was set for a minute.
  await expect.poll(() => labelOf(busy), { timeout: 30_000 }).not.toBe('working')
  await expect.poll(async () => (await asking.person.read()).asks).toEqual([])
  await busy.agent.run('echo Awake >&4')
  await expect.poll(() => labelOf(busy)).toBe('working')

  outside.turn()
  await busy.person.tell()
  await expect.poll(() => audit(rig)).toEqual([])
  expect(await codesOf(rig, busy)).not.toContain('journal_ask_opened')
})

test('a clock set back by hours holds up no label, no report and no certificate', async () => {
  const clock = jumpingClock()
  const rig = await startRig({ env: clock.env, timings: { idleAfter: '15s', sweepEvery: '1s' } })
  const [quiet, amended, outside] = await Promise.all([launch(rig), launch(rig), adopt(rig, clock.now)])
  await amended.person.amend()
  await amended.person.seeAllSent()
  await quiet.agent.run('echo Working >&4')
  await expect.poll(() => labelOf(quiet)).toBe('working')

  await whileAsleep(rig, () => clock.jump(-5 * HOUR_MS))
  await expect.poll(() => labelOf(quiet)).toBe('idle')
  await quiet.agent.run('echo Working >&4')
  await expect.poll(() => labelOf(quiet)).toBe('working')
  await amended.agent.finish()
  await amended.person.merge()

  await rig.kill()
  await quiet.agent.milestone()
  clock.jump(-HOUR_MS)
  await quiet.agent.milestone()
  outside.turn()
  await rig.start()
  await expect.poll(() => audit(rig)).toEqual([])
  expect(rig.loggedErrors()).toEqual([])
})
