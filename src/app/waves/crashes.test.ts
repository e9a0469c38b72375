import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { gateRig } from '../../../test/support/gate-rig.ts'
import { git, writeFiles } from '../../../test/support/git.ts'
import { currentStep } from '../../rules/waves/wave.ts'
import type { Desk } from './desk.ts'
import { keepGate } from './gatekeeper.ts'

const SEED = 20_260_101

type Rig = ReturnType<typeof gateRig>

/**
 * One life of the gatekeeper. A point follows each of its calls, and so precedes the next, named by where the queue
 * stands. It dies at the first point that `diesAt` accepts, and nothing that it calls afterwards happens.
 */
async function live({ desk, world }: Rig, diesAt: (point: string) => boolean): Promise<boolean> {
  const death = new AbortController()
  const counts = new Map<string, number>()
  function pass(point: string) {
    const { wave, waveCount } = world.queue
    const { step } = currentStep(world.queue) ?? {}
    const name = `${waveCount} ${wave && step?.repo} ${step?.id} ${Boolean(step?.made)} ${point}`
    counts.set(name, (counts.get(name) ?? 0) + 1)
    if (!death.signal.aborted && diesAt(`${name} ${counts.get(name)}`)) death.abort(new Error('Killed'))
    death.signal.throwIfAborted()
  }
  function mortal<Calls extends object>(calls: Calls): Calls {
    const wrap =
      (name: string, call) =>
      async (...args) => {
        death.signal.throwIfAborted()
        const result = await call(...args)
        pass(name)
        return result
      }
    return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, wrap(name, call)])) as Calls
  }
  const { read, change, sites } = desk
  const open: Desk['open'] = async (root) => {
    const { close, ...checkout } = await desk.open(root)
    return { ...mortal(checkout), close }
  }
  await keepGate({ ...desk, ...mortal({ read, change, sites }), open, stopping: death.signal }).catch((error) => {
    if (!death.signal.aborted) throw error
  })
  return !death.signal.aborted
}

function othersWork(root: string) {
  const onDisk = ['c.txt', 'd.txt', 'draft.txt'].map((path) => readFileSync(join(root, path), 'hex'))
  return [...onDisk, git(root, 'ls-files', '--stage', 'c.txt', 'd.txt', 'draft.txt'), git(root, 'diff', '--', 'c.txt')]
}

/** Returns how many times it was killed. */
async function survives(repos: string[], diesAt: (point: string) => boolean): Promise<number> {
  const pins = [{ on: 'addon', file: 'addon.pin' }]
  const rig = gateRig({ game: { pins, sharedFiles: ['LOG'] }, addon: { ledger: 'LEDGER', check: 'true' } })
  const roots = Object.values(rig.roots)
  for (const root of roots) {
    writeFiles(root, { 'c.txt': 'staged\r\n' })
    git(root, 'add', 'c.txt')
    writeFiles(root, { 'c.txt': 'staged, then changed\n', 'd.txt': 'changed\n', 'draft.txt': 'untracked' })
  }
  for (const [index, repo] of repos.entries()) await rig.deposit(repo, { [`new/${index}.txt`]: repo })
  await rig.append('game', '- Jumping', 'C-1')
  const before = roots.map(othersWork)

  rig.world.claim('end-of-day')
  const killedAt = new Set<string>()
  const diesOnceAt = (point: string) => !killedAt.has(point) && diesAt(point) && Boolean(killedAt.add(point))
  while (!(await live(rig, diesOnceAt)));

  const written = (name: string) => repos.flatMap((repo, index) => (repo === name ? [`Write new/${index}.txt`] : []))
  expect(rig.subjects('addon')).toEqual(written('addon'))
  expect(rig.subjects('game')).toEqual([...written('game'), 'WAVE-20260101-1-SHARED'])
  expect(rig.world.queue).toMatchObject({ tickets: [], entries: [], owedPins: [], asks: [], wave: null, due: null })
  expect(roots.map(othersWork)).toEqual(before)
  for (const root of roots) expect(git(root, 'status', '--short')).toBe('MM c.txt\n M d.txt\n?? draft.txt')
  const { addon, game } = rig.roots
  expect(git(addon, 'show', 'HEAD:LEDGER').split('\n')).toHaveLength(written('addon').length)
  expect(git(game, 'show', 'HEAD:addon.pin')).toContain(`commit: ${git(addon, 'rev-parse', 'HEAD')}`)
  return killedAt.size
}

test('killed once at every point of a wave, it commits each ticket once and touches nobody’s work', async () => {
  expect(await survives(['addon'], () => true)).toBeGreaterThan(50)
}, 180_000)

test('the same holds for any tickets, and any choice of points', async () => {
  const repos = fc.array(fc.constantFrom('addon', 'game'), { minLength: 1, maxLength: 3 })
  const fates = fc.infiniteStream(fc.nat(11))
  const property = fc.asyncProperty(repos, fates, async (others, fate) => {
    expect(await survives([...others, 'addon'], () => fate.next().value === 5)).toBeGreaterThan(0)
  })
  await fc.assert(property, { seed: SEED, numRuns: 4, endOnFailure: true })
}, 180_000)
