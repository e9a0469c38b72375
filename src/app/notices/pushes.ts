import { byUrgency, isOpen } from '../../rules/asks/ask.ts'
import { noticeKindOf } from '../../rules/notices/notice.ts'
import type { Policy } from '../../rules/policy.ts'
import type { Task } from '../../rules/tasks/task.ts'
import type { StoredNotice } from '../../store/notices.ts'
import { loadTask } from '../../store/tasks.ts'
import type { App } from '../app.ts'
import type { Watcher } from '../watchers.ts'
import { sendOn } from './routing.ts'

/** The most urgent of the task's asks that is neither held back nor muted. */
function needOf({ status, asks }: Task, policy: Policy): Pick<StoredNotice, 'kind' | 'heading' | 'askId'> | null {
  if (status.label !== 'needs_you') return null
  const [ask] = asks
    .filter((one) => isOpen(one) && one.announceAt === undefined && !policy.mutedNotices.includes(noticeKindOf(one)))
    .sort(byUrgency)
  return ask ? { kind: noticeKindOf(ask), heading: ask.title, askId: ask.id } : null
}

export const pushWhenNeeded: Watcher = {
  async task(transaction, { before, after, change: { policy, now } }) {
    const need = needOf(after, policy)
    if (!need || (before && needOf(before, policy))) return
    const subject = { kind: 'task', id: after.id, name: after.title, owner: after.owner }
    await sendOn(transaction, 'push', { ...need, subject, at: now, body: null, number: transaction.writing.revision })
  },
}

/**
 * A push tells of the task, so one that is still on its way takes up whichever ask is open now. A task that has turned
 * to Needs you again since then has a push of its own.
 */
export async function updatedPush(app: App, notice: StoredNotice): Promise<StoredNotice> {
  const task = notice.subject.kind === 'task' ? await loadTask(app.store.db, notice.subject.id) : null
  return task && task.status.since <= notice.at ? { ...notice, ...needOf(task, app.policy) } : notice
}
