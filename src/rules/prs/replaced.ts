import type { Ask } from '../asks/ask.ts'
import { closeByFact } from '../asks/lifecycle.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { text } from '../text/text.ts'
import { isOwnBranch, isUnmerged } from './pr.ts'

/** Whether the ask's PR has gone and its branch has another, which has asks of its own. */
export function isOfReplacedPr(task: Task, { cause }: Ask): boolean {
  if (cause.type !== 'pr' && cause.type !== 'feedback') return false
  const former = task.prs.find(({ id }) => id === cause.pr)
  if (former && isUnmerged(former)) return false
  // An unlinked PR has left no record of its branch.
  return task.prs.some(
    (pr) => isUnmerged(pr) && (former ? pr.repo === former.repo && pr.branch === former.branch : isOwnBranch(task, pr)),
  )
}

/** A person can reopen the ask of a PR that has gone, and it would then stand beside the next PR's. */
export function closeAsksOfReplacedPrs(change: TaskChange): void {
  const replaced = change.unit.asks.filter((ask) => isOfReplacedPr(change.unit, ask))
  closeByFact(change, replaced, { rule: 'cause_gone', fact: String(change.now), why: text('ended_pr_replaced') })
}
