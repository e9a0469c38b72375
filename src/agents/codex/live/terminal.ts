import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { threadInTitle } from '../screen.ts'
import type { Live, Policies } from './live.ts'
import { loadedThreads, type Thread, unlessRejected } from './threads.ts'

const policiesSchema = z.object({ approvalPolicy: z.unknown(), sandbox: z.unknown() })

/** No push tells of a `/resume` to a thread that is still loaded. The terminal's title does. */
async function shownThread({ session }: Live, threads: Thread[]): Promise<Thread | null> {
  const mains = threads.filter(({ parentThreadId, path }) => !parentThreadId && path)
  if (mains.length <= 1) return mains[0] ?? null
  const shown = threadInTitle((await session.terminal.pane())?.title ?? '')
  if (!shown) return mains.toSorted((one, other) => other.updatedAt - one.updatedAt)[0] ?? null
  const known = session.task().conversation?.id
  // While a sub-agent is on screen, the conversation stays where it was.
  return mains.find(({ id }) => id.startsWith(shown)) ?? mains.find(({ id }) => id === known) ?? null
}

/** Subscribes to a thread, which replays its open requests. Null until the thread has a rollout. */
export async function joinThread({ rpc, subscribed }: Live, threadId: string): Promise<Policies | null> {
  const joined = await rpc.call('thread/resume', { threadId, excludeTurns: true }).catch(unlessRejected)
  if (joined === null) return null
  subscribed.add(threadId)
  return policiesSchema.parse(joined)
}

/** A terminal that was resumed could not be given the task's autonomy, and starts its next thread without it. */
async function carryPolicies(live: Live, from: string, to: string): Promise<void> {
  const policies = (await joinThread(live, from)) ?? live.carried
  live.carried = policies
  if (!policies || isDeepStrictEqual(policies, await joinThread(live, to))) return
  const { approvalPolicy, sandbox: sandboxPolicy } = policies
  await live.rpc
    .call('thread/settings/update', { threadId: to, approvalPolicy, sandboxPolicy })
    .catch(live.session.warn)
}

/** Moves the task to the thread that the terminal shows. Returns all the loaded ones. */
export async function followTerminal(live: Live): Promise<Thread[]> {
  const { session } = live
  const threads = await loadedThreads(live)
  const thread = await shownThread(live, threads)
  const { conversation, dialogs, autonomy, session: process } = session.task()
  live.thread = thread
  if (!thread?.path || (thread.id === conversation?.id && thread.path === conversation.transcript)) return threads
  if (conversation && autonomy !== 'default' && process.phase === 'running' && process.run > 1)
    await carryPolicies(live, conversation.id, thread.id)
  const refs = dialogs.flatMap(({ dialog }) => (dialog.kind === 'plan' ? [dialog.ref] : []))
  await session.observe([
    { type: 'conversation', id: thread.id, transcript: thread.path },
    { type: 'dialogs_gone', at: Date.now(), refs },
  ])
  return threads
}
