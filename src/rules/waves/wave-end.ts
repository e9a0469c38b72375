import { raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { text, verbatim } from '../text/text.ts'
import type { CommitQueue, QueueChange } from './queue.ts'
import { turnsAfterStops } from './stops.ts'
import { depart, stopMended } from './tickets.ts'
import { requestForWaiting } from './triggers.ts'
import { asReport, type Remaining, type Step, type Wave } from './wave.ts'

const REPORTS_KEPT = 30

export interface Audit {
  /** The wave's commits that are on their branch, with exactly the files of their ticket. */
  confirmed: string[]
  remaining: Remaining[]
}

function disown(queue: CommitQueue, wave: Wave, step: Step, commit: string): void {
  Object.assign(step, { verdict: 'refused', made: null })
  for (const owed of queue.owedPins) owed.commits = owed.commits.filter((other) => other !== commit)
  queue.owedPins = queue.owedPins.filter(({ commits }) => commits.length > 0)
  wave.refusal = { step: step.id, why: text('wave_commit_gone', { commit }) }
}

function settleSharedFiles(queue: CommitQueue, { repo, made }: Step): void {
  queue.entries = queue.entries.filter(({ number }) => !made?.entries.includes(number))
  queue.owedPins = queue.owedPins.filter((owed) => owed.repo !== repo)
}

function stop(change: QueueChange, wave: Wave, { step, why }: NonNullable<Wave['refusal']>): void {
  const queue = change.unit
  const triggers = [wave.trigger, queue.due?.trigger, queue.unfinished]
  // The server can see again that work waits, and not that a person declared something.
  const declared = triggers.find((trigger) => trigger === 'end-of-day' || trigger === 'push')
  queue.unfinished = declared ?? (triggers.includes('needed') ? 'needed' : 'restore')
  // A restore ordered during this wave is none of its business, and is still due.
  const restore = queue.tickets.findLast(({ restores, number }) => restores && number > wave.lastTicket)
  queue.due = restore ? { trigger: 'restore', by: restore.by, upTo: 0 } : null
  const at = wave.steps.find(({ id, verdict }) => id === step && verdict === 'refused')
  const earlier = (queue.stopped?.repos ?? []).filter((repo) => repo !== at?.repo)
  queue.stopped = { wave: wave.id, step, why, repos: at ? [...earlier, at.repo] : earlier }
  const title = text(`ask_wave_stopped${at ? (at.kind === 'pin' ? '_at_pin' : '_at') : ''}`, {
    id: step ?? '',
    repo: at?.repo ?? '',
  })
  record(change, title, why)
  raiseAsk(change, { kind: 'blocked', ref: 'wave', cause: { type: 'unit', topic: 'stop' }, title, text: why })
  if (!at || wave.trigger === 'restore') return
  // Whoever waits in a repository that has nothing to do with the stop is not made to wait for its mending.
  const turnOf = turnsAfterStops(queue, wave.sites)
  requestForWaiting(change, (repo) => turnOf(repo) === 0)
}

/** Only here do tickets leave the queue, and the lock with them. */
export function endWave(change: QueueChange, { confirmed, remaining }: Audit): void {
  const queue = change.unit
  const { wave } = queue
  if (!wave) return
  // Backwards, so that the refusal that remains is the earliest.
  for (const step of wave.steps.toReversed()) {
    if (step.made && !confirmed.includes(step.made.commit)) disown(queue, wave, step, step.made.commit)
  }
  for (const step of wave.steps.filter(({ verdict }) => verdict === 'committed' || verdict === 'unchanged')) {
    const ticket = queue.tickets.find(({ id }) => step.kind === 'ticket' && id === step.id)
    if (ticket) depart(change, ticket, { state: 'committed', commit: step.made?.commit ?? null, why: null })
    if (step.kind === 'shared') settleSharedFiles(queue, step)
  }
  queue.reports = [...queue.reports, asReport(wave, change.now, remaining)].slice(-REPORTS_KEPT)
  queue.wave = null
  if (wave.refusal) return stop(change, wave, wave.refusal)
  const ended = text('journal_wave_ended', { id: wave.id, count: confirmed.length })
  record(change, ended, text('list', { items: confirmed.map(verbatim) }))
  if (wave.trigger === 'restore' && !wave.steps.some(({ id }) => id === queue.stopped?.step)) return
  const hasYetToReachStop =
    queue.due && queue.stopped?.repos?.some((repo) => !wave.steps.some((step) => step.repo === repo))
  if (hasYetToReachStop) return
  queue.unfinished = null
  stopMended(change, ended)
}
