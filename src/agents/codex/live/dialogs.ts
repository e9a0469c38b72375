import * as z from 'zod'
import type { AgentFact, DialogOutcome } from '../../../rules/facts.ts'
import type { PendingDialog } from '../../../rules/tasks/task.ts'
import { text } from '../../../rules/text/text.ts'
import { inWords } from '../../../rules/text/words.ts'
import type { Live } from './live.ts'
import { FILE_CHANGE, type Item, itemSchema, readRequest, terminalQuestion, UNRECORDED } from './requests.ts'
import type { Push, RequestId } from './rpc.ts'
import { isActive, type Thread, unlessRejected, waitsOnPerson } from './threads.ts'

const UNEXPLAINED = `${UNRECORDED}unseen-`
const DROPPED: DialogOutcome = { verdict: 'dropped', by: 'unknown', answers: [] }

const aboutSchema = z.object({ threadId: z.string(), itemId: z.string().default('') })
const joinedSchema = z.object({
  initialTurnsPage: z.object({ data: z.array(z.object({ items: z.array(itemSchema) })) }),
})

function closed({ dialog }: PendingDialog, outcome: DialogOutcome): AgentFact {
  return { type: 'dialog_closed', at: Date.now(), ref: dialog.ref, outcome }
}

/** A change that began before the connection was not announced on it. Joining the thread again shows its open turn. */
async function patchOf(
  { rpc, patches }: Live,
  { threadId, itemId }: z.infer<typeof aboutSchema>,
): Promise<Item | undefined> {
  if (patches.has(itemId)) return patches.get(itemId)
  const initialTurnsPage = { limit: 1, itemsView: 'full', sortDirection: 'desc' }
  const joined = await rpc
    .call('thread/resume', { threadId, excludeTurns: true, initialTurnsPage })
    .catch(unlessRejected)
  return joinedSchema.safeParse(joined).data?.initialTurnsPage.data[0]?.items.find(({ id }) => id === itemId)
}

export async function requestOpened(live: Live, id: RequestId, { method, params }: Push): Promise<void> {
  const about = aboutSchema.safeParse(params).data
  if (!about || live.requests.has(id)) return
  // A request keeps its id when it is replayed, and ids start again with each process.
  const spareRef = `${UNRECORDED}${live.session.task().session.run}-${id}`
  const patch = method === FILE_CHANGE ? await patchOf(live, about) : undefined
  const reading = readRequest(method, params, spareRef, patch)
  if (!reading) return
  live.requests.set(id, { id, threadId: about.threadId, ...reading })
  await live.session.catchUp()
  await live.session.observe([
    { type: 'dialog_opened', at: Date.now(), dialog: reading.dialog, terminalOnly: !reading.resultFor },
  ])
}

/** The server does not say what the answer was, nor whose. The rollout mostly will, once the call has ended. */
export async function requestResolved(live: Live, id: RequestId): Promise<void> {
  const request = live.requests.get(id)
  if (!request) return
  live.requests.delete(id)
  await live.session.catchUp()
  await live.session.observe([{ type: 'dialogs_gone', at: Date.now(), refs: [request.dialog.ref] }])
}

/** Leave to call an MCP tool names no call, so its end is matched by the tool's name. */
export async function toolCallEnded({ session }: Live, tool: string, error: string): Promise<void> {
  const pending = session.task().dialogs.find(({ dialog, gone }) => gone && 'tool' in dialog && dialog.tool === tool)
  const verdict = /^user (?:rejected|cancelled)/.test(error) ? 'refused' : 'granted'
  if (pending) await session.observe([closed(pending, { verdict, by: 'unknown', answers: [] })])
}

/** Vigie's own answer is all that is known of how such a dialog ended. */
function unrecordedEnding(pending: PendingDialog): AgentFact {
  const { reply } = pending
  return closed(pending, reply ? { verdict: reply.granted ? 'granted' : 'refused', by: 'vigie', answers: [] } : DROPPED)
}

/** A thread can wait on a dialog that is not put to Vigie, or in a form that Vigie does not know. */
function unexplainedWaits(live: Live, threads: Thread[], pending: PendingDialog[]): AgentFact[] {
  const requests = [...live.requests.values()]
  const waiting = threads.filter(
    (thread) => waitsOnPerson(thread) && !requests.some(({ threadId }) => threadId === thread.id),
  )
  // A request follows its flag by a moment, so one look is not enough.
  const isConfirmed = waiting.some(({ id }) => live.unexplained.has(id))
  live.unexplained = new Set(waiting.map(({ id }) => id))
  const known = pending.find(({ dialog }) => dialog.ref.startsWith(UNEXPLAINED))
  if (known) return waiting.length === 0 ? [closed(known, DROPPED)] : []
  if (!isConfirmed) return []
  const dialog = terminalQuestion(`${UNEXPLAINED}${Date.now()}`, inWords(text('ask_unknown_dialog')))
  return [{ type: 'dialog_opened', at: Date.now(), dialog, terminalOnly: true }]
}

/** Where the task's dialogs differ from the server's, as after a time with no connection. */
export function dialogCorrections(live: Live, threads: Thread[]): AgentFact[] {
  const pending = live.session.task().dialogs
  const facts = unexplainedWaits(live, threads, pending)
  if (live.unexplained.size > 0) return facts
  const open = new Set([...live.requests.values()].map(({ dialog }) => dialog.ref))
  const settled = pending.filter(({ dialog }) => !open.has(dialog.ref) && !dialog.ref.startsWith(UNEXPLAINED))
  const isUnrecorded = ({ dialog }: PendingDialog): boolean => dialog.ref.startsWith(UNRECORDED)
  // A question's line comes before its request, and its answer has a line at once: the rollout is enough.
  const refs = settled
    .filter((one) => !one.gone && (one.dialog.kind === 'permission' || isUnrecorded(one)))
    .map(({ dialog }) => dialog.ref)
  if (refs.length > 0) facts.push({ type: 'dialogs_gone', at: Date.now(), refs })
  if (!threads.some(isActive)) facts.push(...settled.filter(isUnrecorded).map(unrecordedEnding))
  return facts
}
