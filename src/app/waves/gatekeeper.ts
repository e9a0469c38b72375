import type { Checkout } from '../../host/shared/checkout.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import { type Text, text } from '../../rules/text/text.ts'
import { isAsListed } from '../../rules/waves/comparison.ts'
import { inPinOrder } from '../../rules/waves/plan.ts'
import type { CommitQueue, QueueChange } from '../../rules/waves/queue.ts'
import { asAppendix, forgetEntries } from '../../rules/waves/shared-files.ts'
import {
  beginWave,
  commitLanded,
  commitMade,
  currentStep,
  indexCaughtUp,
  type Made,
  type Remaining,
  type Site,
  stepPassed,
  stepRefused,
  type Wave,
  waveCannotStart,
} from '../../rules/waves/wave.ts'
import { type Audit, endWave } from '../../rules/waves/wave-end.ts'
import type { Desk } from './desk.ts'
import { draftSharedFiles, draftTicket, type Job, makeCommit, requireExpectedHead, writePin } from './drafting.ts'

const STATUS_LINES_KEPT = 10

/** What to record of some work on the outside world. */
type Outcome = (change: QueueChange) => void

type CheckoutAt = (root: string) => Promise<Checkout>

/** A fault is a reason to stop like any other: tried again and again, it would hold the lock for ever. */
function reasonFor(desk: Desk, error: unknown): Text {
  if (desk.stopping.aborted) throw error
  if (error instanceof Refusal) return error.text
  desk.warn(error)
  return text('fault', { error: String(error) })
}

/** The same commit is offered each time, so none lands twice. Returns false if a try cut by a crash had got through. */
async function moveBranch(job: Job, { commit, parent }: Made): Promise<boolean> {
  const { checkout, site, step } = job
  const branch = site.branch ?? ''
  try {
    await requireExpectedHead(job, branch)
    await checkout.advance(branch, parent, commit, step.subject || step.id)
    return true
  } catch (error) {
    if (!(await checkout.holds(branch, commit))) throw error
    return false
  }
}

/** Unless the branch has only just moved, somebody may have staged these paths since. */
async function bringCheckoutAlong({ checkout, site }: Job, made: Made, hasJustMoved: boolean): Promise<void> {
  const { commit, files, ledgerLine } = made
  const { head, branch } = await checkout.position()
  if (branch !== site.branch) return
  await (hasJustMoved && head === commit ? checkout.updateIndex(files) : checkout.catchUpIndex(files)).finally(
    async () => {
      if (!site.ledger || !ledgerLine) return
      const ledger = await checkout.readFile(site.ledger)
      if (!ledger.includes(ledgerLine)) await checkout.writeFile(site.ledger, asAppendix(ledger, ledgerLine), 'append')
    },
  )
  await checkout.afterCommit()
}

async function takeStep(job: Job): Promise<Outcome> {
  const { desk, queue, site, step } = job
  if (step.made) {
    const hasJustMoved = await moveBranch(job, step.made)
    const aftermath = await bringCheckoutAlong(job, step.made, hasJustMoved).then(
      () => null,
      (error: unknown) => reasonFor(desk, error),
    )
    return (change) => commitLanded(change, aftermath)
  }
  if (step.kind === 'pin') {
    const pinned = queue.owedPins.find(({ repo, on }) => repo === site.repo && on === step.id)?.commits.at(-1) ?? ''
    const verdict = (await writePin(job)) ? 'written' : 'unchanged'
    return (change) => stepPassed(change, verdict, shortHash(pinned))
  }
  const ticket = queue.tickets.find(({ id }) => id === step.id)
  if (step.kind === 'ticket' && !ticket) throw new Refusal('missing', 'ticket_not_found', { id: step.id })
  const content = await (ticket ? draftTicket(job, ticket) : draftSharedFiles(job))
  if (content.files.length === 0) {
    return (change) => {
      forgetEntries(change, content.entries)
      stepPassed(change, 'unchanged')
    }
  }
  const made = await makeCommit(job, content)
  return (change) => commitMade(change, made)
}

async function confirmedCommits(wave: Wave, { repo, branch }: Site, checkout: Checkout): Promise<string[]> {
  const made = wave.steps.flatMap((step) => (step.repo === repo && step.made ? [step.made] : []))
  const found = made.length > 0 ? await checkout.filesOf(made.map(({ commit }) => commit)) : null
  const confirmed: string[] = []
  // Each is the parent of the next, so a branch that holds one holds those before it.
  let isHeld = false
  for (const { commit, files } of made.toReversed()) {
    isHeld ||= await checkout.holds(branch ?? '', commit)
    if (isHeld && isAsListed(files, found?.get(commit) ?? [])) confirmed.unshift(commit)
  }
  return confirmed
}

async function remainingIn({ repo }: Site, checkout: Checkout): Promise<Remaining> {
  const { head } = await checkout.position()
  const status = await checkout.status()
  return { repo, head, count: status.length, lines: status.slice(0, STATUS_LINES_KEPT) }
}

/** The commits of a checkout that cannot be read stay unconfirmed, and so their tickets stay queued. */
async function audit(desk: Desk, wave: Wave, checkoutAt: CheckoutAt): Promise<Outcome> {
  const all: Audit = { confirmed: [], remaining: [] }
  for (const site of wave.sites.filter(({ repo }) => wave.steps.some((step) => step.repo === repo))) {
    try {
      const checkout = await checkoutAt(site.root)
      all.confirmed.push(...(await confirmedCommits(wave, site, checkout)))
      all.remaining.push(await remainingIn(site, checkout))
    } catch (error) {
      reasonFor(desk, error)
    }
  }
  return (change) => endWave(change, all)
}

async function begin(desk: Desk, queue: CommitQueue, checkoutAt: CheckoutAt): Promise<Outcome> {
  const sites = inPinOrder(await desk.sites(queue))
  const [owed] = queue.owedIndexes
  if (owed) {
    if (sites.some(({ root }) => root === owed.root)) await (await checkoutAt(owed.root)).catchUpIndex(owed.files)
    return indexCaughtUp
  }
  return (change) => beginWave(change, sites)
}

/** Null when there is nothing left to do. */
async function nextOutcome(desk: Desk, checkoutAt: CheckoutAt): Promise<Outcome | null> {
  const queue = await desk.read()
  const current = currentStep(queue)
  if (queue.wave && !current) return audit(desk, queue.wave, checkoutAt)
  try {
    if (current) return await takeStep({ ...current, desk, queue, checkout: await checkoutAt(current.site.root) })
    return queue.due && (await begin(desk, queue, checkoutAt))
  } catch (error) {
    const why = reasonFor(desk, error)
    return (change) => (current ? stepRefused : waveCannotStart)(change, why)
  }
}

/** Runs the waves that are due, back to back. It keeps nothing in memory: after a crash it goes on from the queue. */
export async function keepGate(desk: Desk): Promise<void> {
  const checkouts = new Map<string, Checkout>()
  async function checkoutAt(root: string): Promise<Checkout> {
    const checkout = checkouts.get(root) ?? (await desk.open(root))
    checkouts.set(root, checkout)
    return checkout
  }
  try {
    for (let outcome = await nextOutcome(desk, checkoutAt); outcome; outcome = await nextOutcome(desk, checkoutAt)) {
      await desk.change(outcome)
      desk.stopping.throwIfAborted()
    }
  } finally {
    for (const checkout of checkouts.values()) await checkout.close()
  }
}
