import { MANAGER } from '../actor.ts'
import { actingAs, record } from '../change.ts'
import type { DialogOutcome } from '../facts.ts'
import { commandGranted } from '../guard/acts.ts'
import { queueMessage } from '../messages/queue.ts'
import { isBlocking, type PendingDialog, type TaskChange } from '../tasks/task.ts'
import { text, verbatim } from '../text/text.ts'
import { type Ask, isOpen } from './ask.ts'
import { asksOfDialog } from './dialogs.ts'
import { closeByFact, endAsk, putBack } from './lifecycle.ts'

const CLOSED_DIALOGS_REMEMBERED = 32

function answerOf(ask: Ask, { verdict, answers }: DialogOutcome): string {
  if (ask.kind === 'question') return answers[ask.cause.type === 'dialog' ? ask.cause.index : 0] ?? ''
  if (verdict === 'granted') return ask.kind === 'plan' ? 'approve' : 'allow'
  return answers[0] ?? 'deny'
}

/** Where the transcript does not say whose answer it holds, one that matches Vigie's is taken for Vigie's. */
function wasVigies({ reply }: PendingDialog, outcome: DialogOutcome): boolean {
  if (!reply || outcome.verdict === 'dropped') return false
  if (outcome.by !== 'unknown') return outcome.by === 'vigie'
  if (!reply.granted) return outcome.verdict === 'refused'
  return outcome.verdict === 'granted' && reply.answers.every((answer, index) => answer === outcome.answers[index])
}

export function forgetDialog({ unit }: TaskChange, pending: PendingDialog): void {
  unit.dialogs = unit.dialogs.filter((other) => other !== pending)
  unit.closedDialogs = [...unit.closedDialogs, pending.dialog.ref].slice(-CLOSED_DIALOGS_REMEMBERED)
  for (const ask of asksOfDialog(unit, pending.dialog.ref)) if (ask.held === 'provisional') ask.held = null
}

/** For a dialog that the agent does not wait on, and so will never report as closed. */
export function forgetDialogIfSettled(change: TaskChange, pending: PendingDialog): void {
  if (!asksOfDialog(change.unit, pending.dialog.ref).some(isOpen)) forgetDialog(change, pending)
}

export function dialogClosed(change: TaskChange, ref: string, outcome: DialogOutcome): void {
  const task = change.unit
  const pending = task.dialogs.find(({ dialog }) => dialog.ref === ref)
  if (!pending) return
  const undecided = asksOfDialog(task, ref).filter((ask) => isOpen(ask) || ask.held === 'provisional')
  const isVigies = wasVigies(pending, outcome)
  forgetDialog(change, pending)
  if (pending.dialog.kind === 'plan' && outcome.verdict === 'granted') {
    task.mode.approvedInTerminal = !isVigies
    // The agent's own dialog tells it that its user approved, whoever did.
    if (isVigies && pending.withManager)
      queueMessage(actingAs(change, MANAGER), { purpose: 'notice', body: text('tell_who_approved'), wakes: false })
    else record(change, text(isVigies ? 'journal_plan_approved' : 'journal_plan_approved_in_terminal'))
  }
  if (pending.dialog.kind === 'permission' && outcome.verdict === 'granted')
    commandGranted(change, pending.dialog.command)
  if (isVigies) return
  const closedBy = { rule: 'dialog_ended', fact: `dialog_ended:${ref}` } as const
  const isDropped = outcome.verdict === 'dropped'
  for (const ask of undecided.filter(({ spentFacts }) => !spentFacts.includes(closedBy.fact))) {
    endAsk(change, ask, {
      channel: 'terminal',
      answer: isDropped ? null : answerOf(ask, outcome),
      why: text(isDropped ? 'ended_agent_stopped_waiting' : 'ended_in_terminal'),
      evidence: text('evidence_tool_result', { ref: verbatim(ref) }),
      closedBy,
    })
  }
}

/** A granted command may run for an hour before its result says who granted it. The ask must not wait for that. */
export function dialogsGone(change: TaskChange, at: number, refs?: string[]): void {
  for (const pending of change.unit.dialogs) {
    const { dialog } = pending
    const isMeant = refs ? refs.includes(dialog.ref) : pending.openedAt < at
    if (!isBlocking(pending) || !isMeant) continue
    Object.assign(pending, { gone: true, askAt: null })
    const closed = closeByFact(change, asksOfDialog(change.unit, dialog.ref), {
      rule: 'dialog_ended',
      fact: dialog.ref,
      why: text('ended_dialog_gone'),
    })
    for (const ask of closed) ask.held = 'provisional'
  }
}

/** The session has closed. An answer that it never took is asked again, rather than lost. */
export function abandonDialogs(change: TaskChange): void {
  for (const pending of change.unit.dialogs) {
    const untaken = asksOfDialog(change.unit, pending.dialog.ref).filter(({ held }) => held === 'provisional')
    if (!pending.gone && !change.unit.ending)
      for (const ask of untaken) putBack(change, ask, text('problem_session_closed_first'))
    forgetDialog(change, pending)
  }
}
