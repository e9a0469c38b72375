import { fingerprint } from '../asks/fingerprint.ts'
import { record } from '../change.ts'
import type { Dialog } from '../facts.ts'
import { Refusal } from '../refusal.ts'
import { isPersonAtTerminal } from '../tasks/control.ts'
import { wasDone } from '../tasks/reopening.ts'
import type { PendingDialog, Task, TaskChange } from '../tasks/task.ts'
import { text, verbatim } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import { whyHandsOff } from './limits.ts'
import { managersWords } from './words.ts'

type PendingPlan = PendingDialog & { dialog: Extract<Dialog, { kind: 'plan' }> }

export type PlanVerdict = 'approve' | 'send_back' | 'ask'

/** The plan that waits for the manager's verdict, and so has no ask yet. */
export function planWithManager({ dialogs }: Task): PendingPlan | undefined {
  return dialogs.find(
    (pending): pending is PendingPlan =>
      pending.dialog.kind === 'plan' && pending.withManager === true && pending.askAt !== null,
  )
}

export function canManagerJudge({ unit: task, now, policy }: TaskChange, pending: PendingDialog): boolean {
  const { dialog, terminalOnly } = pending
  if (dialog.kind !== 'plan' || dialog.plan.length > policy.longestPlan || terminalOnly) return false
  return policy.manager === 'on' && !task.ending && !wasDone(task) && whyHandsOff(task, now, policy) === null
}

/** A plan never waits on a manager that cannot judge it. A person who has come to the terminal answers it there. */
export function followPlan(change: TaskChange): void {
  const pending = planWithManager(change.unit)
  if (!pending || canManagerJudge(change, pending)) return
  pending.withManager = false
  if (!isPersonAtTerminal(change.unit, change.now, change.policy)) pending.askAt = change.now
}

/** Tells the plan that a turn was given from any other, and from a later text of the same. */
export function planMark({ dialog }: PendingPlan): string {
  return `${dialog.ref} ${fingerprint(dialog.plan)}`
}

export function judgePlan(change: TaskChange, mark: string | undefined, verdict: PlanVerdict, reason: string): void {
  const pending = planWithManager(change.unit)
  if (!pending) throw new Refusal('conflict', 'no_plan_to_judge')
  if (planMark(pending) !== mark) throw new Refusal('conflict', 'plan_not_read')
  record(change, text(`journal_manager_plan_${verdict}`), verbatim(reason))
  if (verdict === 'ask') {
    Object.assign(pending, { askAt: change.now, doubt: reason })
    return
  }
  const body = verdict === 'approve' ? text('tell_manager_approved') : managersWords(reason)
  const words = inWords(text('tell_from_manager', { body }))
  pending.reply =
    verdict === 'approve' ? { granted: true, answers: [], managersWords: words } : { granted: false, words }
  Object.assign(pending, { askAt: null, repliedAt: change.now })
  change.effects.add('answer_dialog')
}
