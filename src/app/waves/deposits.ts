import { setTimeout } from 'node:timers/promises'
import { ignoredAmong, pathsInRepository, requireFiles } from '../../host/shared/paths.ts'
import type { Position } from '../../host/shared/position.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Text } from '../../rules/text/text.ts'
import { pathsOf } from '../../rules/waves/comparison.ts'
import { frozenAmong, waitForPath } from '../../rules/waves/frozen.ts'
import { type Place, reservedFiles } from '../../rules/waves/plan.ts'
import { findTicket, someOf, type Ticket, type TicketStub } from '../../rules/waves/queue.ts'
import { checkEnded, type Deposit, depositTicket, requireNotFrozen } from '../../rules/waves/tickets.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { reasonOf } from '../faults.ts'
import { repoSettings, SETTINGS_FILE } from '../repos.ts'
import { applyToQueue, changeQueue } from './changes.ts'
import type { Writer } from './pen.ts'
import { inCheckout } from './places.ts'
import { readQueue } from './queue.ts'

/** The depositors whose call is waiting for a check, by home and ticket. */
const awaited = new Map<string, () => void>()

export interface DepositRequest extends Pick<Ticket, 'message' | 'dependsOn' | 'changes' | 'task'> {
  place: Place
  /** What relative paths start from. */
  from: string
  paths: string[]
}

export function branchToCommitOn({ root, base }: Place, { branch }: Position): string {
  if (branch === null) throw new Refusal('conflict', 'wave_detached', { root })
  if (base && branch !== base) throw new Refusal('conflict', 'wave_other_branch', { root, found: branch, branch: base })
  return branch
}

export function withinPathLimit(app: App, count: number): void {
  const limit = app.settings.limits.ticketPaths
  if (count > limit) throw new Refusal('too_large', 'ticket_too_many_paths', { limit })
}

/** Another task that needs a frozen path is work waiting on a commit, like one whose edit was refused. */
async function requireFree(app: App, root: string, paths: string[], task: string | undefined): Promise<void> {
  const queue = await readQueue(app.store.db)
  const owner = frozenAmong(queue, root, paths)?.ticket
  if (!task || !owner || owner.task?.id === task) return requireNotFrozen(queue, root, paths)
  const frozen = await changeQueue(app, (change) => {
    const found = frozenAmong(change.unit, root, paths)
    if (found) waitForPath(change, task, found)
    return found
  })
  if (frozen) throw new Refusal('conflict', 'ticket_path_awaited', { path: frozen.path, id: frozen.ticket.id })
}

function requireNone(code: `ticket_paths_${'unchanged' | 'missing' | 'ignored'}`, paths: string[]): void {
  if (paths.length > 0) throw new Refusal('invalid', code, { paths: someOf(paths) })
}

async function hashPaths(
  app: App,
  place: Place,
  paths: string[],
): Promise<Pick<Deposit, 'branch' | 'head' | 'tree' | 'files'>> {
  const hashed = await inCheckout(app, place.root, async (checkout) => {
    const position = await checkout.position()
    const branch = branchToCommitOn(place, position)
    await checkout.startFrom(position.head)
    return { branch, head: position.head, ...(await checkout.stage(paths)) }
  })
  const [listed, changed] = [new Set(paths), new Set(pathsOf(hashed.files))]
  const lacking = (set: Set<string>, other: Set<string>): string[] => [...set].filter((path) => !other.has(path))
  requireNone('ticket_paths_unchanged', lacking(listed, changed))
  requireNone('ticket_paths_missing', lacking(changed, listed))
  const added = pathsOf(hashed.files.filter(({ before }) => before === null))
  requireNone('ticket_paths_ignored', await ignoredAmong(place.root, added))
  return hashed
}

/** A check may take longer than an agent waits for a tool. Its result then follows as a message. */
async function awaitCheck(app: App, key: string, checked: Promise<void>): Promise<void> {
  const timer = new AbortController()
  const patience = setTimeout(app.settings.timings.depositAnswerWithinMs, undefined, { signal: timer.signal })
  await Promise.race([checked, patience])
  timer.abort()
  awaited.delete(key)
}

/** Returns the ticket as it then stands; null for a call that was applied before. */
export async function deposit(app: App, request: DepositRequest, { actor, isNew }: Writer): Promise<TicketStub | null> {
  const { place, from, paths: written, ...said } = request
  const { repo, root } = place
  withinPathLimit(app, written.length)
  const paths = await pathsInRepository(root, from, written)
  const shared = reservedFiles(place).find((path) => paths.includes(path))
  if (shared) throw new Refusal('invalid', 'ticket_path_shared', { path: shared })
  await requireFiles(root, paths)
  await requireFree(app, root, paths, said.task?.id)
  // Committed, the settings would apply at once, and an agent must not be able to change its own checks.
  const needsValidation = actor.kind !== 'person' && (place.validate || paths.includes(SETTINGS_FILE))
  const given = { ...said, ...(await hashPaths(app, place, paths)), repo, root, needsValidation }

  let checked = Promise.resolve()
  const ticket = await decide(app, async (transaction) => {
    if (isNew && !(await isNew(transaction))) return null
    const made = await applyToQueue(transaction, actor, (change) =>
      depositTicket(change, { ...given, hasCheck: place.check !== null }),
    )
    if (made.state === 'checking')
      transaction.afterCommit.unshift(() => {
        const key = `${app.home} ${made.id}`
        checked = awaitCheck(app, key, new Promise((resolve) => awaited.set(key, resolve)))
      })
    return made
  })
  if (ticket?.state !== 'checking') return ticket
  await checked
  const now = findTicket(await readQueue(app.store.db), ticket.id) ?? ticket
  if (now.state === 'refused') throw new Refusal('conflict', 'ticket_refused', { why: now.why ?? '' })
  return now
}

async function failureOf(app: App, { root, files }: Ticket): Promise<Text | null> {
  try {
    const { check: command } = await repoSettings(root)
    if (!command) return null
    await inCheckout(app, root, async (checkout) => {
      await checkout.startFrom((await checkout.position()).head)
      await checkout.stageAs(files)
      await checkout.check(command)
    })
    return null
  } catch (error) {
    if (app.closing.aborted) throw error
    return reasonOf(app, 'checking a ticket', error)
  }
}

/** One at a time, since checks share the checkout. */
export async function checkTickets(app: App): Promise<void> {
  for (;;) {
    const ticket = (await readQueue(app.store.db)).tickets.find(({ state }) => state === 'checking')
    if (!ticket) return
    const failure = await failureOf(app, ticket)
    const key = `${app.home} ${ticket.id}`
    await changeQueue(app, (change) => checkEnded(change, ticket.id, failure, awaited.has(key)))
    awaited.get(key)?.()
  }
}
