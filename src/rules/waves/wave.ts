import type { Actor } from '../actor.ts'
import { record } from '../change.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { owePins } from './pins.ts'
import { chooseTickets, type Place, type PlannedStep, planSteps } from './plan.ts'
import {
  type CommitQueue,
  type FileChange,
  type QueueChange,
  readyTickets,
  type Ticket,
  type Trigger,
} from './queue.ts'
import { turnsAfterStops } from './stops.ts'
import { stopMended } from './tickets.ts'

export const VERDICTS = ['committed', 'written', 'unchanged', 'refused', 'not_reached'] as const

/** A commit that exists, whether or not its branch has reached it. It is stored first, so it is never made twice. */
export interface Made {
  commit: string
  parent: string
  files: FileChange[]
  ledgerLine: string | null
  /** The shared files' entries that it holds. */
  entries: number[]
}

export interface Step extends PlannedStep {
  subject: string
  verdict: (typeof VERDICTS)[number]
  made: Made | null
}

/** `head` is where the wave expects the checkout to be: as it found it, then at its own last commit. */
export interface Site extends Place {
  branch: string | null
  head: string
}

export interface Wave {
  id: string
  number: number
  trigger: Trigger
  by: Actor
  startedAt: number
  /** The number of the last ticket deposited before it began. */
  lastTicket: number
  sites: Site[]
  steps: Step[]
  refusal: { step: string | null; why: Text } | null
}

export interface Remaining {
  repo: string
  head: string
  count: number
  /** The first lines of `git status --short`. */
  lines: string[]
}

export interface WaveReport extends Omit<Wave, 'sites' | 'steps'> {
  /** Null while it is under way. */
  endedAt: number | null
  steps: (Omit<Step, 'made'> & { commit: string | null })[]
  remaining: Remaining[]
}

export function asReport({ sites, steps, ...wave }: Wave, endedAt: number | null, remaining: Remaining[]): WaveReport {
  const verdicts = steps.map(({ made, ...step }) => ({
    ...step,
    commit: step.verdict === 'committed' ? (made?.commit ?? null) : null,
  }))
  return { ...wave, steps: verdicts, remaining, endedAt }
}

function dayOf(time: number): string {
  const date = new Date(time)
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()]
  return parts.map((part) => String(part).padStart(2, '0')).join('')
}

function nextName({ unit: { today }, now }: QueueChange): CommitQueue['today'] & { id: string } {
  const day = dayOf(now)
  const waves = today.day === day ? today.waves + 1 : 1
  return { day, waves, id: `WAVE-${day}-${waves}` }
}

function takeLock(change: QueueChange, wave: Pick<Wave, 'trigger' | 'by' | 'sites' | 'steps' | 'refusal'>): void {
  const queue = change.unit
  const { id, ...today } = nextName(change)
  queue.today = today
  queue.wave = { ...wave, id, number: ++queue.waveCount, startedAt: change.now, lastTicket: queue.ticketCount }
  record(change, text('journal_wave_started', { id, trigger: wave.trigger }))
}

/** What is owed to a file that the settings no longer name can never be paid. */
function forgetUnconfigured(queue: CommitQueue, sites: Site[]): void {
  const siteOf = (repo: string): Site | undefined => sites.find((site) => site.repo === repo)
  queue.entries = queue.entries.filter(({ repo, path }) => siteOf(repo)?.sharedFiles.includes(path))
  queue.owedPins = queue.owedPins.filter(({ repo, on }) => siteOf(repo)?.pins.some((pin) => pin.on === on))
}

/** The tickets of an ordinary wave, and the repositories that it may go to, in their order. */
function nextBatch({ unit: queue, policy }: QueueChange, sites: Site[], upTo: number): [Ticket[], Site[]] {
  const turnOf = turnsAfterStops(queue, sites)
  const inTurn = (one: { repo: string }, other: { repo: string }): number => turnOf(one.repo) - turnOf(other.repo)
  const due = readyTickets(queue)
    .filter(({ number }) => number <= upTo)
    .sort(inTurn)
  const ordered = sites.toSorted(inTurn)
  const tickets = chooseTickets(due, ordered, policy.waves.size)
  // A stop at the shared files of a later turn would leave this ticket behind.
  const left = due[tickets.length]
  return [tickets, ordered.filter((site) => !left || inTurn(site, left) <= 0)]
}

/** Plans the next wave, if anything is left for one. A restore goes first, and alone. `sites` are in pin order. */
export function beginWave(change: QueueChange, sites: Site[]): void {
  const queue = change.unit
  const { due } = queue
  if (!due || queue.wave) return
  forgetUnconfigured(queue, sites)
  const isFound = ({ repo }: { repo: string }): boolean => sites.some((site) => site.repo === repo)
  const restore = queue.tickets.findLast(({ restores }) => restores)
  const [tickets, ordered] = restore ? [[restore], sites] : nextBatch(change, sites, due.upTo)
  // It was deposited after the repositories were read, so they have to be read again.
  if (!tickets.every(isFound)) return
  const ordinary = due.trigger === 'restore' ? [] : planSteps(queue, ordered, tickets, nextName(change).id)
  const planned: PlannedStep[] = restore ? [{ kind: 'ticket', id: restore.id, repo: restore.repo }] : ordinary
  const isLeft = readyTickets(queue).some((one) => !tickets.includes(one) && (one.restores || one.number <= due.upTo))
  if (!isLeft && (!restore || due.trigger === 'restore')) queue.due = null
  if (planned.length === 0) {
    if (due.trigger === 'restore') return
    queue.unfinished = null
    return stopMended(change, text('ended_nothing_to_commit'))
  }
  const steps = planned.map((step): Step => {
    const subject = tickets.find(({ id }) => step.kind === 'ticket' && id === step.id)?.subject ?? ''
    return { ...step, subject, verdict: 'not_reached', made: null }
  })
  takeLock(change, {
    trigger: restore ? 'restore' : due.trigger,
    by: restore?.by ?? due.by,
    sites,
    steps,
    refusal: null,
  })
}

/** It still takes the lock, so that it ends, and is reported, like any other. */
export function waveCannotStart(change: QueueChange, why: Text): void {
  const { due, wave } = change.unit
  if (due && !wave)
    takeLock(change, { trigger: due.trigger, by: due.by, sites: [], steps: [], refusal: { step: null, why } })
}

export function currentStep({ wave }: CommitQueue): { wave: Wave; step: Step; site: Site } | null {
  const step = wave?.refusal ? undefined : wave?.steps.find(({ verdict }) => verdict === 'not_reached')
  const site = wave?.sites.find(({ repo }) => repo === step?.repo)
  return wave && step && site ? { wave, step, site } : null
}

export function commitMade({ unit }: QueueChange, made: Made): void {
  const current = currentStep(unit)
  if (current) current.step.made = made
}

/** `aftermath` is what went wrong once the branch had moved: the commit stands, and the wave stops. */
export function commitLanded(change: QueueChange, aftermath: Text | null): void {
  const current = currentStep(change.unit)
  if (!current?.step.made) return
  const { wave, step, site } = current
  const { commit, files } = current.step.made
  step.verdict = 'committed'
  site.head = commit
  owePins(change.unit, wave.sites, site.repo, commit)
  record(change, text('journal_ticket_committed', { id: step.id, repo: site.repo }), verbatim(commit))
  if (!aftermath) return
  change.unit.owedIndexes.push({ repo: site.repo, root: site.root, files })
  wave.refusal = { step: null, why: aftermath }
}

export function stepPassed({ unit }: QueueChange, verdict: 'written' | 'unchanged', subject = ''): void {
  const current = currentStep(unit)
  if (current) Object.assign(current.step, { verdict, subject })
}

export function stepRefused({ unit }: QueueChange, why: Text): void {
  const current = currentStep(unit)
  if (!current) return
  Object.assign(current.step, { verdict: 'refused', made: null })
  current.wave.refusal = { step: current.step.id, why }
}

export function indexCaughtUp({ unit }: QueueChange): void {
  unit.owedIndexes.shift()
}
