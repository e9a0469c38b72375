import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import type { AgentFact } from '../../../rules/facts.ts'
import { dismissAnsweredPlan, plansDeclined, plansLeftBehind } from '../plans.ts'
import { dialogCorrections } from './dialogs.ts'
import type { Live } from './live.ts'
import { followTerminal, joinThread } from './terminal.ts'
import { inMode, isActive, type Thread, unlessRejected } from './threads.ts'

const UNSETTLED_LOOK_MS = 400
const PLAN_LOOK_MS = 3000
const SETTLED_LOOK_MS = 60_000

const terminalsSchema = z.object({ data: z.array(z.object({ command: z.string() })) })

/** A thread that began while Vigie was down has failed to reach its tools, and would never try again. */
export async function restoreTools(live: Live): Promise<void> {
  const { conversation, session } = live.session.task()
  await followTerminal(live)
  if (session.phase === 'running' && live.thread?.id !== conversation?.id)
    await live.rpc.call('config/mcpServer/reload').catch(unlessRejected)
}

/** A subscription keeps its thread loaded, so one that is left is let go. */
async function subscribe(live: Live, threads: Thread[]): Promise<void> {
  const { rpc, subscribed } = live
  for (const threadId of subscribed) if (!threads.some(({ id }) => id === threadId)) subscribed.delete(threadId)
  for (const thread of threads) {
    const { id: threadId } = thread
    const isWanted = isActive(thread) || threadId === live.thread?.id
    if (isWanted && !subscribed.has(threadId)) await joinThread(live, threadId)
    else if (!isWanted && subscribed.delete(threadId)) {
      live.betweenTools.delete(threadId)
      await rpc.call('thread/unsubscribe', { threadId }).catch(unlessRejected)
    }
  }
}

/** A thread exists only once the start-up dialogs are past. No flag starts one in Plan mode. */
async function becomeReady(live: Live, thread: Thread): Promise<void> {
  const { plan, mode } = live.session.task()
  if (mode.current === 'plan' || (plan && mode.current === null))
    await live.rpc.call('thread/settings/update', { threadId: thread.id, ...inMode(thread, 'plan') })
  await live.session.observe([{ type: 'ready' }])
}

/** Mid-turn the list also holds the command that the agent is waiting for, so only endings count then. */
async function backgroundCommands({ rpc, session }: Live, thread: Thread): Promise<AgentFact[]> {
  const { background } = session.task()
  if (isActive(thread) && background.length === 0) return []
  const listed = await rpc.call('thread/backgroundTerminals/list', { threadId: thread.id }).catch(unlessRejected)
  const running = terminalsSchema.safeParse(listed).data?.data.map(({ command }) => command) ?? []
  const commands = isActive(thread) ? running.filter((command) => background.includes(command)) : running
  return isDeepStrictEqual(commands, background) ? [] : [{ type: 'background', commands }]
}

/** Compares the server with the task, and mends the task. Returns how soon to look again, if no push comes. */
export async function look(live: Live): Promise<number> {
  const { session } = live
  const threads = await followTerminal(live)
  const { thread } = live
  await subscribe(live, threads)
  if (!thread) return UNSETTLED_LOOK_MS
  if (session.task().session.phase === 'starting') await becomeReady(live, thread)
  // The rollout goes first: it may tell how a dialog ended, where the server only shows that it has.
  await session.catchUp()
  await session.observe([
    ...dialogCorrections(live, threads),
    ...plansLeftBehind(session.task(), thread),
    ...(await plansDeclined(live, thread)),
    ...(await backgroundCommands(live, thread)),
  ])
  if (live.owesEsc) await dismissAnsweredPlan(live)
  const isUnheard = threads.some((other) => isActive(other) && !live.subscribed.has(other.id))
  if (isUnheard || live.owesEsc || live.unexplained.size > 0 || Date.now() < live.expectsMoveUntil)
    return UNSETTLED_LOOK_MS
  const plan = session.task().dialogs.find(({ dialog }) => dialog.kind === 'plan')
  if (!plan) return SETTLED_LOOK_MS
  return Date.now() - plan.openedAt < PLAN_LOOK_MS ? UNSETTLED_LOOK_MS : PLAN_LOOK_MS
}
