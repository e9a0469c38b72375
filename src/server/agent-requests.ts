import type { HookCall, HookReply } from '../agents/adapter.ts'
import { adapterOf } from '../app/agents.ts'
import type { App } from '../app/app.ts'
import { tools } from '../app/operations/index.ts'
import { perform } from '../app/operations/operation.ts'
import { readTask } from '../app/read-task.ts'
import { sessionLink } from '../app/session-link.ts'
import type { Caller } from '../app/tokens.ts'
import { Refusal } from '../rules/refusal.ts'

type Header = (name: string) => string | undefined

export function requireTask(caller: Caller): string {
  if (caller.kind !== 'task') throw new Refusal('forbidden', 'forbidden_for_person')
  return caller.id
}

/** What `vigie report` says of itself. */
export function reportContext(header: Header): { reportId: string | null; meta: Record<string, unknown> } {
  const meta = { thread: header('x-vigie-thread'), session: header('x-vigie-session') }
  return { reportId: header('x-vigie-report')?.slice(0, 100) ?? null, meta }
}

export async function handleHook(
  app: App,
  caller: Caller,
  call: HookCall,
  keptAt: number | null = null,
): Promise<Exclude<HookReply, { missedReport: unknown }>> {
  const id = requireTask(caller)
  const task = await readTask(app, id)
  const { onHook } = adapterOf(task.agent)
  // The process of a task that was merged into another no longer speaks for it.
  if (!onHook || task.id !== id) return { output: null }
  const reply = await onHook(sessionLink(app, task), call)
  if (!('missedReport' in reply)) return reply
  const { tool: name, input, id: reportId } = reply.missedReport
  const tool = tools.find((candidate) => candidate.name === name)
  if (tool) await perform(app, tool, { caller, input, reportId, keptAt })
  return { output: null }
}
