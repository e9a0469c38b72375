import type { Ask } from '../asks/ask.ts'
import { forgetDialog } from '../asks/dialog-endings.ts'
import { fingerprint } from '../asks/fingerprint.ts'
import { closeByFact, forgetHeldQuestions, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { beginCertification } from '../certificates/certification.ts'
import { raiseReviewAsk } from '../certificates/review-ask.ts'
import { record } from '../change.ts'
import type { Step } from '../facts.ts'
import { wakeManager } from '../following/following.ts'
import { tellFromVigie, withdrawPointless } from '../messages/queue.ts'
import { claimPr, dropMissingClaims } from '../prs/linking.ts'
import { Refusal } from '../refusal.ts'
import { headline, type Text, text, verbatim } from '../text/text.ts'
import { reopenTask, wasDone } from './reopening.ts'
import { type DeliveredFile, isAbandoned, type TaskChange } from './task.ts'

const REPORTS_REMEMBERED = 50

/** False for a report that was already applied: one whose reply was lost comes again from the spool. */
export function isNewReport({ unit }: TaskChange, id: string | null): boolean {
  if (id === null) return true
  if (unit.reportIds.includes(id)) return false
  unit.reportIds = [...unit.reportIds, id].slice(-REPORTS_REMEMBERED)
  return true
}

function requireNotAbandoned({ unit }: TaskChange): void {
  if (isAbandoned(unit)) throw new Refusal('conflict', 'report_task_abandoned')
}

function agentMovedOn(change: TaskChange, evidence: Text): void {
  const task = change.unit
  const unblockingDialogs = task.dialogs.filter(({ dialog }) => dialog.kind === 'question' && !dialog.blocking)
  const isLeftBehind = ({ cause }: Ask): boolean =>
    cause.type === 'agent' || unblockingDialogs.some(({ dialog }) => 'dialog' in cause && cause.dialog === dialog.ref)
  const why = text('ended_agent_moved_on')
  closeByFact(change, openAsks(change).filter(isLeftBehind), {
    rule: 'agent_moved_on',
    fact: String(change.now),
    why,
    evidence,
  })
  for (const pending of unblockingDialogs) forgetDialog(change, pending)
  forgetHeldQuestions(task)
  task.resumedAtReset = false
}

export function reportSteps(change: TaskChange, steps: Step[]): void {
  change.unit.steps = steps
}

export function reportMilestone(change: TaskChange, words: string, link: string | null): void {
  requireNotAbandoned(change)
  const entry = text('journal_milestone', { words })
  record(change, entry, link === null ? null : verbatim(link))
  if (wasDone(change.unit)) reopenTask(change, entry)
  change.unit.milestone = { text: headline(words), link, at: change.now }
  dropMissingClaims(change)
  if (link !== null) claimPr(change, link, true)
  agentMovedOn(change, entry)
}

export interface AgentAsk {
  question: string
  blocker: boolean
  choices: string[]
  default: string | null
  key: string | null
  dueAt: number | null
}

export function reportAsk(change: TaskChange, asked: AgentAsk): Ask {
  requireNotAbandoned(change)
  const { question, choices } = asked
  if (new Set(choices).size < choices.length) throw new Refusal('invalid', 'ask_choices_repeat')
  if (asked.default !== null && choices.length > 0 && !choices.includes(asked.default)) {
    throw new Refusal('invalid', 'ask_default_not_a_choice')
  }
  if (wasDone(change.unit)) reopenTask(change, text('reopened_by_question'))
  const ask = raiseAsk(change, {
    kind: asked.blocker ? 'blocked' : 'question',
    ref: asked.key === null ? `said:${fingerprint(question)}` : `key:${asked.key}`,
    cause: { type: 'agent' },
    source: 'agent',
    title: verbatim(headline(question, 200)),
    text: verbatim(question),
    choices,
    default: asked.default,
    dueAt: asked.dueAt,
  })
  if (ask.askedAt === change.now) wakeManager(change, 'ask', ask.id)
  return ask
}

/** `name` is the ask's id or key. It may be left out when only one is open. */
export function reportResolved(change: TaskChange, name: string | null, how: string | null): void {
  const own = openAsks(change, 'agent')
  const named = name === null ? own : own.filter(({ id, ref }) => id === name || ref === `key:${name}`)
  if (named.length === 0) throw new Refusal('missing', 'report_no_such_ask')
  if (name === null && named.length > 1) {
    throw new Refusal('invalid', 'report_which_ask', { ids: named.map(({ id }) => id).join(', ') })
  }
  const evidence = how === null ? null : verbatim(how)
  const why = text('ended_agent_resolved')
  closeByFact(change, named, { rule: 'agent_resolved', fact: String(change.now), why, evidence })
}

export function reportFiles(change: TaskChange, files: Omit<DeliveredFile, 'at'>[]): void {
  requireNotAbandoned(change)
  const task = change.unit
  const earlier = task.files.filter(({ source }) => !files.some((file) => file.source === source))
  task.files = [...earlier, ...files.map((file) => ({ ...file, at: change.now }))]
  const hashes = files.map(({ name, sha256 }) => verbatim(`${name} ${sha256}`))
  record(change, text('journal_delivered', { count: files.length }), text('list', { items: hashes }))
  if (openAsks(change, 'review').length > 0) raiseReviewAsk(change)
}

/** Returns false when it is ignored, because a certificate stands or the result is already accepted. */
export function reportFinish(change: TaskChange, summary: string, keptAt: number | null = null): boolean {
  requireNotAbandoned(change)
  const task = change.unit
  const entry = text('journal_finished', { summary })
  // An amendment that the agent read while its report waited in the spool came too late for it.
  const at = Math.min(keptAt ?? Infinity, change.now)
  agentMovedOn(change, entry)
  if (task.certificate?.verified || wasDone(task)) {
    // A commit that nobody has seen yet may be about to void the certificate.
    change.effects.add('read_branch')
    task.finish ??= { summary, at }
    return false
  }
  task.finish = { summary, at }
  if (task.session.closing) task.session.closing.lost = false
  record(change, entry)
  withdrawPointless(
    change,
    text('withdrawn_finished_again'),
    ({ purpose }) => purpose === 'verdict' || purpose === 'nudge',
  )
  beginCertification(change)
  return true
}

/** The agent was told that its report was kept, so it has to hear that it was then refused. */
export function spooledReportRefused(change: TaskChange, why: Text): void {
  record(change, text('journal_report_dropped'), why)
  // The main agent did not make a sub-agent's report, and would take the refusal for its own.
  if (change.unit.ending || why.code === 'report_from_subagent') return
  tellFromVigie(change, { purpose: 'notice', body: text('tell_report_refused', { why }) })
}
