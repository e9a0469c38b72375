import type { Actor } from '../actor.ts'
import type { Change, Unit } from '../change.ts'
import type { Text } from '../text/text.ts'
import type { Wave, WaveReport } from './wave.ts'

export const QUEUE_ID = 'commit-queue'

export const CLAIMED_TRIGGERS = ['end-of-day', 'push', 'needed'] as const

export type ClaimedTrigger = (typeof CLAIMED_TRIGGERS)[number]
export type Trigger = ClaimedTrigger | 'restore'

export interface WavePolicy {
  size: number
  queuedTickets: number
  /** Minutes after local midnight. */
  endOfDay: number | null
}

/** Each side is git's mode and hash, or null where the file does not exist. */
export interface FileChange {
  path: string
  before: string | null
  after: string | null
}

export const TICKET_STATES = ['checking', 'validating', 'queued', 'committed', 'withdrawn', 'refused'] as const

/** What is remembered of a ticket once it has left the queue. */
export interface TicketStub {
  id: string
  repo: string
  root: string
  subject: string
  /** The checkout's HEAD at the deposit, and the tree that the ticket makes of it: the ticket's hash. */
  head: string
  tree: string
  pathCount: number
  dependsOn: string[]
  changes: string[]
  by: Actor
  task: { id: string; title: string } | null
  at: number
  /** It enters the queue proper, as `queued`, only once it is checked and validated. */
  state: (typeof TICKET_STATES)[number]
  check: 'none' | 'running' | 'passed' | 'failed'
  /** Its depositor stopped waiting for the check, and has to be told. */
  isLate: boolean
  commit: string | null
  why: Text | null
}

export interface Ticket extends TicketStub {
  number: number
  branch: string
  message: string
  files: FileChange[]
  needsValidation: boolean
  /** The commit whose files it brings back, if it is a restore. */
  restores: string | null
}

/** Words appended to a shared file and not yet committed. */
export interface Entry {
  number: number
  repo: string
  root: string
  path: string
  text: string
  change: string | null
  by: Actor
  /** The file's length before it, until it is known to be written. */
  offset: number | null
}

export interface OwedPin {
  repo: string
  /** The repository that it pins, and its commits since the last pin, oldest first. */
  on: string
  commits: string[]
}

export interface CommitQueue extends Unit {
  /** Where its checkouts are. Null until something is deposited. */
  host: string | null
  ticketCount: number
  /** In deposit order. Their paths are frozen. */
  tickets: Ticket[]
  /** The latest to have left, oldest first. */
  departed: TicketStub[]
  /** Tasks that were refused a frozen path. */
  waiting: { task: string; ticket: string; path: string }[]
  entryCount: number
  entries: Entry[]
  /** The last change number given, by prefix. */
  numbers: { prefix: string; last: number }[]
  owedPins: OwedPin[]
  /** Committed files that a lock kept out of their checkout's own index. */
  owedIndexes: { repo: string; root: string; files: FileChange[] }[]
  /** Waves are to run until every ticket up to this number has been through one. */
  due: { trigger: Trigger; by: Actor; upTo: number } | null
  /** The lock: there is never more than this one. */
  wave: Wave | null
  waveCount: number
  today: { day: string; waves: number }
  reports: WaveReport[]
  /** `repos` are where waves have stopped since one last went through, the latest last. */
  stopped: { wave: string; step: string | null; why: Text; repos?: string[] } | null
  /** The trigger of a wave that stopped. It holds until one goes through. */
  unfinished: Trigger | null
  /** Since when work has waited for the day to end. */
  waitingSince: number | null
}

export type QueueChange = Change<CommitQueue>

export function emptyQueue(): CommitQueue {
  return {
    id: QUEUE_ID,
    askCount: 0,
    asks: [],
    host: null,
    ticketCount: 0,
    tickets: [],
    departed: [],
    waiting: [],
    entryCount: 0,
    entries: [],
    numbers: [],
    owedPins: [],
    owedIndexes: [],
    due: null,
    wave: null,
    waveCount: 0,
    today: { day: '', waves: 0 },
    reports: [],
    stopped: null,
    unfinished: null,
    waitingSince: null,
  }
}

export function findTicket({ tickets, departed }: CommitQueue, id: string): TicketStub | undefined {
  return [...tickets, ...departed].find((ticket) => ticket.id === id)
}

/** The tickets that a wave can take: queued, as is all that they depend on. */
export function readyTickets({ tickets }: CommitQueue): Ticket[] {
  const held = new Set<string>()
  for (const { id, state, dependsOn } of tickets) {
    if (state !== 'queued' || dependsOn.some((other) => held.has(other))) held.add(id)
  }
  return tickets.filter(({ id }) => !held.has(id))
}

export function isInWave({ wave }: CommitQueue, id: string): boolean {
  return wave?.steps.some((step) => step.id === id) ?? false
}

export function hasWork(queue: CommitQueue): boolean {
  return [readyTickets(queue), queue.entries, queue.owedPins, queue.owedIndexes].some(({ length }) => length > 0)
}

/** Some names for a sentence. */
export function someOf(names: string[], shown = 10): string {
  return [...names.slice(0, shown), ...(names.length > shown ? ['…'] : [])].join(', ')
}
