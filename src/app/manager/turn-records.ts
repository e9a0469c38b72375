import { SERVER } from '../../rules/actor.ts'
import { announce, type Change, record } from '../../rules/change.ts'
import { withoutSecrets } from '../../rules/text/secrets.ts'
import { type Text, text } from '../../rules/text/text.ts'
import { loadTask } from '../../store/tasks.ts'
import { addTurnCounts, type TurnCounts, type TurnKey } from '../../store/turn-counts.ts'
import { markWorkspaceChanged } from '../../store/workspace.ts'
import { applyToGoal } from '../goals/goals.ts'
import { applyToTask, applyToWorkspace, type Transaction } from '../transaction.ts'
import type { Turn } from './tool.ts'

/** By the server's own calendar. */
export function dayOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

function subjectOf(turn: Turn): string {
  if (turn.lane === 'task') return turn.taskId
  if (turn.lane === 'goal') return turn.goalId
  return turn.lane === 'chat' ? turn.conversation : ''
}

export function countedUnder(turn: Turn, startedAt: number): TurnKey {
  return { day: dayOf(startedAt), lane: turn.lane, subject: subjectOf(turn) }
}

export async function count(transaction: Transaction, key: TurnKey, more: Partial<TurnCounts>): Promise<void> {
  const { app, writing, afterCommit } = transaction
  await addTurnCounts(writing.db, key, more)
  const revision = await markWorkspaceChanged(writing)
  afterCommit.push(() => app.events.emit('changed', { taskId: null, revision }))
}

/** A turn that followed one of a goal's tasks is spent on that goal. The goal counts its own turns itself. */
export async function chargeGoal(transaction: Transaction, turn: Turn, tokens: number): Promise<void> {
  const task = turn.lane === 'task' ? await loadTask(transaction.writing.db, turn.taskId) : null
  if (!task?.goal) return
  await applyToGoal(transaction, task.goal.id, ({ unit }) => {
    unit.tokens.manager += tokens
  })
}

export async function announceFailure(transaction: Transaction, turn: Turn, why: Text): Promise<void> {
  const heading = text(`notice_turn_failed_${turn.lane}`)
  const notice = { kind: 'blocked', heading, body: withoutSecrets(why) } as const
  function tell(change: Change): void {
    record(change, heading, why)
    announce(change, notice)
  }
  // A goal writes its own work log.
  if (turn.lane === 'goal') return applyToGoal(transaction, turn.goalId, (change) => announce(change, notice))
  const task = turn.lane === 'task' ? await loadTask(transaction.writing.db, turn.taskId) : null
  await (task ? applyToTask(transaction, task, SERVER, tell) : applyToWorkspace(transaction, SERVER, tell))
}
