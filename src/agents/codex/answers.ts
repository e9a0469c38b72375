import type { DialogReply, PendingDialog } from '../../rules/tasks/task.ts'
import type { SessionLink } from '../adapter.ts'
import { type Live, liveOf } from './live/live.ts'
import { inject, unlessRejected } from './live/threads.ts'
import { answerPlan } from './plans.ts'

/** The server takes the first reply to a request and ignores the rest, so a repeat cannot grant anything twice. */
async function answerRequest(live: Live, ref: string, reply: DialogReply): Promise<void> {
  const request = [...live.requests.values()].find(({ dialog }) => dialog.ref === ref)
  if (!request?.resultFor || request.isReplied) return
  request.isReplied = true
  // A refusal has no room for words. Sent ahead, they are read together with it.
  if (!reply.granted && reply.words) {
    const { words } = reply
    const tell = (threadId: string): Promise<void> => inject(live, threadId, 'user', words)
    const isRejected = (await tell(request.threadId).catch(unlessRejected)) === null
    if (isRejected && live.thread) await tell(live.thread.id)
  }
  live.rpc.reply(request.id, request.resultFor(reply))
}

export async function answerDialog(session: SessionLink, { dialog, reply }: PendingDialog): Promise<void> {
  const live = liveOf(session)
  if (!live || !reply) return
  await live.inTurn(() => (dialog.kind === 'plan' ? answerPlan : answerRequest)(live, dialog.ref, reply))
}
