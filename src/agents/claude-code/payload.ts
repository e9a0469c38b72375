import * as z from 'zod'

/** The fields that Vigie uses, of any hook event. */
export const payloadSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  transcript_path: z.string(),
  cwd: z.string().optional(),
  permission_mode: z.string().optional(),
  /** Set on a sub-agent's events. */
  agent_id: z.string().optional(),
  tool_name: z.string().default(''),
  tool_input: z.record(z.string(), z.unknown()).default({}),
  tool_use_id: z.string().optional(),
  /** Absent when the call failed. */
  tool_response: z.unknown().optional(),
  source: z.string().optional(),
  reason: z.string().optional(),
  error: z.string().optional(),
  background_tasks: z.array(z.object({ type: z.string(), command: z.string().optional() })).optional(),
})

export type Payload = z.infer<typeof payloadSchema>
