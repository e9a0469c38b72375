import * as z from 'zod'
import type { Task } from '../../rules/tasks/task.ts'
import type { HookCall, HookReply, SessionLink } from '../adapter.ts'
import { reportIn } from '../vigie-tools.ts'
import { onGateHook } from './gate.ts'

const payloadSchema = z.object({
  tool_name: z.string(),
  tool_input: z.unknown(),
  tool_use_id: z.string(),
  /** Set on a sub-agent's calls. */
  agent_id: z.string().nullish(),
})

/** No hook follows a call that fails. The one before it is kept if Vigie is down, and stands in for the call. */
export async function onHook(session: SessionLink, call: HookCall): Promise<HookReply> {
  if (!call.replayed) return { output: await onGateHook(session, call.payload) }
  const payload = payloadSchema.safeParse(call.payload).data
  const tool = payload && reportIn(payload.tool_name, Boolean(payload.agent_id))
  if (!payload || !tool) return { output: null }
  return { missedReport: { tool, input: payload.tool_input, id: payload.tool_use_id } }
}

export function callId({ callId: id }: Record<string, unknown>): string | null {
  return typeof id === 'string' ? id : null
}

/** A session's id is that of its main thread. */
export function isSubagentCall({ conversation }: Task, meta: Record<string, unknown>): boolean {
  const thread = meta.threadId ?? meta.thread
  const main = meta.sessionId ?? meta.session ?? conversation?.id
  return thread !== undefined && main !== undefined && thread !== main
}
