import { SERVER } from '../../../rules/actor.ts'
import { type Ask, isOpen } from '../../../rules/asks/ask.ts'
import { releaseHeldNotices } from '../../../rules/following/held-notices.ts'
import { dropJoiner, leaveQuestion } from '../../../rules/following/joining.ts'
import { isQuestionInWords } from '../../../rules/following/questions.ts'
import { noticeHeldUntil } from '../../../rules/goals/recovery.ts'
import type { Task, TaskChange } from '../../../rules/tasks/task.ts'
import { listOpenAsks } from '../../../store/ask-queries.ts'
import { applyToTask, type Transaction, taskIn } from '../../transaction.ts'
import type { Watcher } from '../../watchers.ts'

async function tell(transaction: Transaction, taskId: string, rule: (change: TaskChange) => void): Promise<void> {
  await applyToTask(transaction, await taskIn(transaction, taskId), SERVER, rule)
}

/** An answer to a dialog goes further only once the transcript has shown whose took effect. */
function isSettled(ask: Ask): boolean {
  return !isOpen(ask) && ask.held !== 'provisional'
}

async function hasQuestionToJoin({ writing }: Transaction, { id, owner }: Task): Promise<boolean> {
  const open = await listOpenAsks(writing.db)
  return open.some(({ ask, task }) => task && task.id !== id && task.owner === owner && isQuestionInWords(ask))
}

/** Carries one answer to every task that joined its question, and undoes a join when either side changes. */
export const joinWatcher: Watcher = {
  async task(transaction, { before, after, change }) {
    const isNewlyHeld = ({ id, announceAt, joinedTo }: Ask): boolean =>
      announceAt !== undefined && !joinedTo && !before?.asks.some((earlier) => earlier.id === id)
    const mayJoin = after.asks.some((ask) => isNewlyHeld(ask) && noticeHeldUntil(after, ask) === null)
    if (mayJoin && !(await hasQuestionToJoin(transaction, after))) await tell(transaction, after.id, releaseHeldNotices)
    for (const ask of change.unit.asks) {
      const { joiners: earlier = [], joinedTo } = before?.asks.find(({ id }) => id === ask.id) ?? {}
      const leaving = ask.joiners ? (isSettled(ask) ? ask.joiners : []) : earlier
      for (const { taskId, askId } of leaving)
        await tell(transaction, taskId, (joiner) => leaveQuestion(joiner, askId, ask))
      if (joinedTo && !ask.joinedTo)
        await tell(transaction, joinedTo.taskId, (host) => dropJoiner(host, joinedTo.askId, ask.id))
    }
  },
}
