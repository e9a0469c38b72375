import { type Actor, AGENT, SERVER } from '../../src/rules/actor.ts'
import { isOpen } from '../../src/rules/asks/ask.ts'
import { beginChange, type EffectKind } from '../../src/rules/change.ts'
import type { Policy } from '../../src/rules/policy.ts'
import { emptyQueue, type QueueChange } from '../../src/rules/waves/queue.ts'
import { type Deposit, depositTicket } from '../../src/rules/waves/tickets.ts'
import { claimWave, followSchedule } from '../../src/rules/waves/triggers.ts'
import type { Site } from '../../src/rules/waves/wave.ts'
import { PERSON, POLICY } from './task-world.ts'

export function site(repo: string, more: Partial<Site> = {}): Site {
  const settings = { base: null, check: null, validate: false, ledger: null, sharedFiles: [], pins: [] }
  return { repo, root: `/${repo}`, branch: 'main', head: 'h0', changePrefix: 'C-', ...settings, ...more }
}

/** The commit queue under the rules alone, kept between steps as the store keeps it. It starts at 9 in the morning. */
export function queueWorld(waves: Partial<Policy['waves']> = {}) {
  const policy = { ...POLICY, waves: { ...POLICY.waves, ...waves } }

  function act<Result>(actor: Actor, rule: (change: QueueChange) => Result): Result {
    const change = beginChange(world.queue, { now: world.now, actor, policy })
    const result = rule(change)
    world.deadlineAt = followSchedule(change)
    world.queue = JSON.parse(JSON.stringify({ ...change.unit, asks: change.unit.asks.filter(isOpen) }))
    world.effects = [...change.effects]
    return result
  }

  const world = {
    now: new Date(2026, 0, 1, 9).getTime(),
    queue: emptyQueue(),
    deadlineAt: null as number | null,
    effects: [] as EffectKind[],
    act,
    server: <Result>(rule: (change: QueueChange) => Result) => act(SERVER, rule),
    person: <Result>(rule: (change: QueueChange) => Result) => act(PERSON, rule),

    deposit(repo: string, path: string, more: Partial<Deposit> = {}) {
      const files = [{ path, before: null, after: '100644 b1' }]
      const said = { message: `Write ${path}`, dependsOn: [], changes: [], task: { id: 'task', title: 'A task' } }
      const found = { repo, root: `/${repo}`, branch: 'main', head: 'h0', tree: `tree of ${path}`, files }
      const deposit = { ...said, ...found, hasCheck: false, needsValidation: false, ...more }
      return act(AGENT, (change) => depositTicket(change, deposit)).id
    },

    claim: (trigger: 'end-of-day' | 'push' | 'needed', actor: Actor = PERSON) =>
      act(actor, (change) => claimWave(change, { trigger, personsWords: null, pins: (repo) => repo === 'game' })),

    states: () => world.queue.tickets.map(({ id, state }) => `${id} ${state}`),
  }
  return world
}
