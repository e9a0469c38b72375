import { record } from '../change.ts'
import type { Dialog } from '../facts.ts'
import { wakeManager } from '../following/following.ts'
import { canManagerJudge } from '../following/plans.ts'
import { isPersonAtTerminal } from '../tasks/control.ts'
import { reopenTask, wasDone } from '../tasks/reopening.ts'
import { type DialogReply, isAbandoned, type PendingDialog, type Task, type TaskChange } from '../tasks/task.ts'
import { headline, text, verbatim } from '../text/text.ts'
import type { Ask } from './ask.ts'
import { putBack, raiseAsk } from './lifecycle.ts'
import type { Verb } from './offers.ts'

/** A dialog may hold a whole file, and is written again with each change of its task. */
const MOST_SHOWN_CHARACTERS = 256 * 1024
const CUT_MARK = '\n[…]'

function trimmed(dialog: Dialog): Dialog {
  const cut = (words: string): string =>
    words.length > MOST_SHOWN_CHARACTERS ? words.slice(0, MOST_SHOWN_CHARACTERS - CUT_MARK.length) + CUT_MARK : words
  if (dialog.kind === 'question') return dialog
  return dialog.kind === 'plan' ? { ...dialog, plan: cut(dialog.plan) } : { ...dialog, command: cut(dialog.command) }
}

export function pendingDialogOf(task: Task, { cause }: Ask): PendingDialog | undefined {
  return cause.type === 'dialog' ? task.dialogs.find(({ dialog }) => dialog.ref === cause.dialog) : undefined
}

export function asksOfDialog(task: Task, ref: string): Ask[] {
  return task.asks.filter(({ cause }) => cause.type === 'dialog' && cause.dialog === ref)
}

export function dialogOpened(change: TaskChange, seen: Dialog, at: number, terminalOnly = false): void {
  const dialog = trimmed(seen)
  const task = change.unit
  if (task.session.phase === 'closed' || task.closedDialogs.includes(dialog.ref)) return
  const known = task.dialogs.find((pending) => pending.dialog.ref === dialog.ref)
  if (dialog.kind === 'plan' && dialog.plan && dialog.plan !== task.planText) {
    task.planText = dialog.plan
    record(change, text('journal_plan'), verbatim(dialog.plan))
  }
  if (known) {
    known.terminalOnly ||= terminalOnly
    // One sensor may see a plan's dialog without its text.
    if (dialog.kind !== 'plan' || !dialog.plan || known.reply || known.gone) return
    known.dialog = dialog
    if (known.askAt === null && asksOfDialog(task, dialog.ref).some(({ ending }) => !ending)) known.askAt = change.now
    return
  }
  const isLeftToTerminal = dialog.kind === 'plan' && isPersonAtTerminal(task, change.now, change.policy)
  const pending: PendingDialog = {
    dialog,
    openedAt: at,
    askAt: isLeftToTerminal ? at + change.policy.planAskAfterMs : Math.min(at, change.now),
    answers: dialog.kind === 'question' ? dialog.questions.map(() => null) : [],
    reply: null,
    repliedAt: null,
    gone: false,
    terminalOnly: terminalOnly || task.readOnly,
  }
  task.dialogs.push(pending)
  if (!canManagerJudge(change, pending)) return
  Object.assign(pending, { withManager: true, askAt: at + change.policy.planAskAfterMs })
  wakeManager(change, 'plan', dialog.ref)
}

function planHeadline(plan: string): string {
  const lines = plan.split('\n').map((line) => line.replace(/^[#\s]+/, '').trim())
  return headline(lines.find((line) => line && !/^plan:?$/i.test(line)) ?? '')
}

/** Runs after a batch of facts, so that a dialog which opened and closed within it troubles nobody. */
export function raiseDialogAsks(change: TaskChange, pending: PendingDialog): void {
  const { dialog } = pending
  Object.assign(pending, { askAt: null, withManager: false })
  if (isAbandoned(change.unit)) return
  if (wasDone(change.unit) && dialog.kind !== 'permission') reopenTask(change, text('reopened_by_question'))
  const base = (index: number): Pick<Ask, 'kind' | 'ref' | 'cause' | 'source'> => ({
    kind: dialog.kind,
    ref: `${dialog.ref}#${index}`,
    cause: { type: 'dialog', dialog: dialog.ref, index },
    source: 'agent',
  })
  if (dialog.kind === 'plan') {
    const summary = planHeadline(dialog.plan)
    const title = summary ? text('ask_plan', { summary }) : text('ask_plan_untitled')
    const { doubt } = pending
    const plan = verbatim(dialog.plan)
    raiseAsk(change, { ...base(0), title, text: doubt ? text('ask_plan_doubted', { doubt, plan }) : plan })
  } else if (dialog.kind === 'permission') {
    const title = text('ask_permission', { tool: dialog.tool, command: headline(dialog.command) })
    raiseAsk(change, { ...base(0), title, text: verbatim(dialog.command) })
  } else {
    for (const [index, question] of dialog.questions.entries()) {
      const choices = question.choices.map(({ label }) => label)
      const title = verbatim(headline(question.text, 200))
      const ask = raiseAsk(change, { ...base(index), title, text: verbatim(question.text), choices })
      wakeManager(change, 'ask', ask.id)
    }
  }
}

function replyTo(pending: PendingDialog, ask: Ask, verb: Verb | null, answer: string): DialogReply | null {
  const { kind } = pending.dialog
  if (kind === 'question') {
    if (ask.cause.type === 'dialog') pending.answers[ask.cause.index] = answer
    const answers = pending.answers.filter((slot) => slot !== null)
    return answers.length === pending.answers.length ? { granted: true, answers } : null
  }
  if (verb === 'approve' || verb === 'allow') return { granted: true, answers: [] }
  return { granted: false, words: verb === 'deny' ? null : answer }
}

/** The terminal may be answering at this very moment, so the ask stays provisional until the transcript tells. */
export function answerDialog(
  change: TaskChange,
  pending: PendingDialog,
  ask: Ask,
  verb: Verb | null,
  answer: string,
): void {
  ask.held = 'provisional'
  pending.reply = replyTo(pending, ask, verb, answer)
  if (!pending.reply) return
  pending.repliedAt = change.now
  change.effects.add('answer_dialog')
}

/** The dialog is still on screen well after its answer: only the terminal can settle it. */
export function replyHadNoEffect(change: TaskChange, pending: PendingDialog): void {
  Object.assign(pending, { reply: null, repliedAt: null, terminalOnly: true, answers: pending.answers.map(() => null) })
  // The manager's verdict had no ask to put back.
  if (pending.withManager) pending.askAt = change.now
  for (const ask of asksOfDialog(change.unit, pending.dialog.ref)) {
    if (ask.held === 'provisional' && !isAbandoned(change.unit))
      putBack(change, ask, text('problem_answer_in_terminal'))
  }
}
