import type * as z from 'zod'
import { ticketPatch } from '../../host/shared/changes.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Say } from '../../rules/text/words.ts'
import { pathsOf } from '../../rules/waves/comparison.ts'
import { type CommitQueue, findTicket, isInWave, type TicketStub } from '../../rules/waves/queue.ts'
import { endOfDayAt } from '../../rules/waves/triggers.ts'
import { asReport, type WaveReport } from '../../rules/waves/wave.ts'
import type { App } from '../app.ts'
import { iso, isoOrNull, wordsOrNull } from './format.ts'
import type { QueueView, TicketView, ticketDetailView, WaveView, wavesView } from './wave-schemas.ts'

const PATHS_LISTED = 50
const WAVES_LISTED = 10

export function viewTicket(queue: CommitQueue, ticket: TicketStub, say: Say): TicketView {
  const { id, repo, subject, state, pathCount, commit, task, dependsOn, changes, check } = ticket
  const rank = queue.tickets.filter((one) => one.state === 'queued').findIndex((one) => one.id === id) + 1
  return {
    ...{ id, repo, subject, state, pathCount, commit, dependsOn, changes, check },
    rank: rank || null,
    at: iso(ticket.at),
    taskId: task?.id ?? null,
    taskTitle: task?.title ?? null,
    by: ticket.by.kind,
    paths: pathsOf(queue.tickets.find((one) => one.id === id)?.files.slice(0, PATHS_LISTED) ?? []),
    awaitedBy: queue.waiting.filter((wait) => wait.ticket === id).map((wait) => wait.task),
    inWave: isInWave(queue, id),
    why: wordsOrNull(ticket.why, say),
  }
}

export function requireTicket(queue: CommitQueue, id: string): TicketStub {
  const ticket = findTicket(queue, id)
  if (!ticket) throw new Refusal('missing', 'ticket_not_found', { id })
  return ticket
}

export async function viewTicketDetail(
  queue: CommitQueue,
  id: string,
  say: Say,
): Promise<z.infer<typeof ticketDetailView>> {
  const ticket = requireTicket(queue, id)
  const queued = queue.tickets.find((one) => one.id === id)
  return {
    ...viewTicket(queue, ticket, say),
    paths: pathsOf(queued?.files ?? []),
    message: queued?.message ?? ticket.subject,
    patch: await ticketPatch(ticket.root, ticket.head, ticket.tree),
  }
}

function viewWave({ id, trigger, by, startedAt, endedAt, steps, refusal, remaining }: WaveReport, say: Say): WaveView {
  const times = { startedAt: iso(startedAt), endedAt: isoOrNull(endedAt) }
  const stoppedBecause = wordsOrNull(refusal?.why ?? null, say)
  return { id, trigger, by: by.kind, ...times, verdicts: steps, stoppedBecause, remaining }
}

export function viewWaves(reports: WaveReport[], say: Say): z.infer<typeof wavesView> {
  return { waves: reports.map((wave) => viewWave(wave, say)), stopped: Boolean(reports.at(-1)?.refusal) }
}

function viewEntries({ entries }: CommitQueue): QueueView['entries'] {
  const files = new Map<string, QueueView['entries'][number]>()
  for (const { repo, path, change } of entries) {
    const file = files.get(`${repo}/${path}`) ?? { repo, path, count: 0, changes: [] }
    file.count += 1
    if (change && !file.changes.includes(change)) file.changes.push(change)
    files.set(`${repo}/${path}`, file)
  }
  return [...files.values()]
}

export function viewQueue({ policy }: App, queue: CommitQueue, say: Say): QueueView {
  const waves = [...queue.reports, ...(queue.wave ? [asReport(queue.wave, null, [])] : [])]
  return {
    tickets: queue.tickets.map((ticket) => viewTicket(queue, ticket, say)),
    entries: viewEntries(queue),
    owedPins: queue.owedPins.map(({ repo, on }) => ({ repo, on })),
    stoppedBecause: wordsOrNull(queue.stopped?.why ?? null, say),
    endOfDayAt: isoOrNull(endOfDayAt(queue, policy)),
    waves: waves
      .slice(-WAVES_LISTED)
      .reverse()
      .map((wave) => viewWave(wave, say)),
  }
}
