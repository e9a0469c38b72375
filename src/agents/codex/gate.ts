import * as z from 'zod'
import { SHELL_TOOLS } from '../../guard/shell-tools.ts'
import { patchedFiles } from '../../guard/written-files.ts'
import type { Task } from '../../rules/tasks/task.ts'
import type { SessionLink } from '../adapter.ts'

const payloadSchema = z.discriminatedUnion('hook_event_name', [
  z.object({
    hook_event_name: z.literal('PreToolUse'),
    tool_name: z.string(),
    tool_input: z.object({ command: z.string().nullable().default(null) }).catch({ command: null }),
    tool_use_id: z.string(),
    cwd: z.string().optional(),
    /** Set on a sub-agent's calls. */
    agent_id: z.string().nullish(),
  }),
  z.object({ hook_event_name: z.literal('PreModelRequest'), thread_id: z.string() }),
])

/** Whether calls are held for an amendment of which the rollout will never tell. */
function isHeldInVain({ holding, messages, amendments, transcriptProblem }: Task): boolean {
  const isLost = (id: string): boolean =>
    messages.some((message) => message.id === id && message.status === 'failed') ||
    amendments.some(({ messageId, status }) => messageId === id && status === 'superseded')
  return holding.some(({ id }) => transcriptProblem !== null || isLost(id))
}

/** Answers the hooks that come before a tool call and before a call to the model. */
export async function onGateHook(session: SessionLink, given: unknown): Promise<object | null> {
  const payload = payloadSchema.safeParse(given).data
  if (!payload) return null
  // The rollout tells when the model has the amendments that calls are held for.
  if (session.task().holding.length > 0) await session.catchUp()
  if (payload.hook_event_name === 'PreModelRequest') {
    const task = session.task()
    if (payload.thread_id === task.conversation?.id && isHeldInVain(task))
      await session.observe([{ type: 'calls_ended' }])
    return null
  }
  const command = SHELL_TOOLS.includes(payload.tool_name) ? payload.tool_input.command : null
  const edits = payload.tool_name === 'apply_patch' ? patchedFiles(payload.tool_input.command ?? '') : []
  const call = { ref: payload.tool_use_id, command, edits, folder: payload.cwd }
  const denial = await session.gate({ ...call, bySubagent: Boolean(payload.agent_id) })
  if (!denial) return null
  // In code mode a denial is only an exception, which the script may swallow. Context reaches the model regardless.
  const context = denial.amendments.length > 0 ? { additionalContext: denial.amendments.join('\n\n') } : {}
  const decision = { permissionDecision: 'deny', permissionDecisionReason: denial.reason }
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision, ...context } }
}
