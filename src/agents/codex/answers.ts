import type { DialogReply, PendingDialog } from '../../rules/tasks/task.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { SessionLink } from '../adapter.ts'
import { type Live, liveOf } from './live/live.ts'
import type { OpenRequest } from './live/requests.ts'
import { inject, unlessRejected } from './live/threads.ts'
import { answerPlan } from './plans.ts'

/** A refusal has no room for words, so they are sent ahead. A sub-agent takes none, and its parent gets them. */
async function explainRefusal(live: Live, { threadId, dialog }: OpenRequest, words: string): Promise<void> {
  const isRejected = (await inject(live, threadId, 'user', words).catch(unlessRejected)) === null
  if (!isRejected || !live.thread || dialog.kind !== 'permission') return
  const params = { command: verbatim(dialog.command), words: verbatim(words) }
  await inject(live, live.thread.id, 'user', inWords(text('tell_subagent_refused', params))).catch(unlessRejected)
}

/** The server takes the first reply to a request and ignores the rest, so a repeat cannot grant anything twice. */
async function answerRequest(live: Live, ref: string, reply: DialogReply): Promise<void> {
  const request = [...live.requests.values()].find(({ dialog }) => dialog.ref === ref)
  if (!request?.resultFor || request.isReplied) return
  request.isReplied = true
  if (!reply.granted && reply.words) await explainRefusal(live, request, reply.words)
  live.rpc.reply(request.id, request.resultFor(reply))
}

export async function answerDialog(session: SessionLink, { dialog, reply }: PendingDialog): Promise<void> {
  const live = liveOf(session)
  if (!live || !reply) return
  await live.inTurn(() => (dialog.kind === 'plan' ? answerPlan : answerRequest)(live, dialog.ref, reply))
}
