import { beginAct, onlyOnce } from '../../rules/following/limits.ts'
import { waitsOnMerge } from '../../rules/following/nudges.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { TaskChange } from '../../rules/tasks/task.ts'
import { decide } from '../decide.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { applyToTask, type Transaction, taskIn } from '../transaction.ts'
import type { ManagerCall } from './tool.ts'

interface Passage {
  /** It only reads a person's words, so control, standing back and the cap do not hold it up. */
  isReading?: boolean
  /** Names a deed that is done at most once for the turn's occasion. */
  once?: string
}

/** A turn on one task has read that task's words, and whatever was planted there must not reach another. */
export function requireWithinTurn({ app, turn }: ManagerCall, taskId: string): void {
  if (turn.lane !== 'chat' && app.policy.manager !== 'on') throw new Refusal('forbidden', 'hands_off_not_on')
  if (turn.lane === 'task' && turn.taskId !== taskId)
    throw new Refusal('forbidden', 'hands_off_other_task', { id: taskId })
}

/** For an act that changes several units at once. The task's transcript must have just been read. */
export async function passGate<Result>(
  transaction: Transaction,
  call: ManagerCall,
  taskId: string,
  rule: (change: TaskChange) => Result,
  { isReading = false, once }: Passage = {},
): Promise<Result> {
  const { turn } = call
  requireWithinTurn(call, taskId)
  return applyToTask(transaction, await taskIn(transaction, taskId), call.actor, (change) => {
    if (turn.lane === 'goal' && change.unit.goal?.id !== turn.goalId)
      throw new Refusal('forbidden', 'goal_task_not_found', { name: taskId })
    if (!isReading) beginAct(change)
    if (!isReading && turn.lane === 'patrol' && waitsOnMerge(change.unit))
      throw new Refusal('forbidden', 'hands_off_merge')
    if (once) onlyOnce(change.unit.following, turn.occasion ?? turn.id, once)
    return rule(change)
  })
}

/** The one way for the manager to act on a task. The transcript is read first, so words typed a moment ago stop it. */
export async function actOnTask<Result>(
  call: ManagerCall,
  taskId: string,
  rule: (change: TaskChange) => Result,
  passage: Passage = {},
): Promise<Result> {
  requireWithinTurn(call, taskId)
  await catchUp(call.app, taskId)
  return decide(call.app, (transaction) => passGate(transaction, call, taskId, rule, passage))
}
