import { threadInTitle } from '../screen.ts'
import type { Live } from './live.ts'
import { loadedThreads, type Thread } from './threads.ts'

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

/** Moves the task to the thread that the terminal shows. Returns all the loaded ones. */
export async function followTerminal(live: Live): Promise<Thread[]> {
  const { session } = live
  const threads = await loadedThreads(live)
  const thread = await shownThread(live, threads)
  live.thread = thread
  const { conversation, dialogs } = session.task()
  if (!thread?.path || (thread.id === conversation?.id && thread.path === conversation.transcript)) return threads
  const refs = dialogs.flatMap(({ dialog }) => (dialog.kind === 'plan' ? [dialog.ref] : []))
  await session.observe([
    { type: 'conversation', id: thread.id, transcript: thread.path },
    { type: 'dialogs_gone', at: Date.now(), refs },
  ])
  return threads
}
