import { open } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import type { Payload } from './payload.ts'
import { subagentFolder } from './probe.ts'

const CALLS_REMEMBERED = 512
const TAIL_BYTES = 4 * 1024 * 1024

interface Call {
  id: string
  name: string
  input: unknown
}

const lineSchema = z.object({
  // Other lines copy an answered call, as a record of what was sent to the model.
  type: z.enum(['assistant', 'user']),
  message: z.object({
    content: z.array(
      z.object({
        type: z.string(),
        id: z.string().optional(),
        name: z.string().optional(),
        input: z.unknown().optional(),
        tool_use_id: z.string().optional(),
      }),
    ),
  }),
})

/** Calls that have been announced and have no dialog or result yet, by id. */
const announced = new Map<string, Call & { caller: string }>()

function callerOf({ session_id, agent_id = '' }: Payload): string {
  return `${session_id} ${agent_id}`
}

/** A large input is compared by its size and ends, so that remembering it costs little. */
function digest(input: unknown): string {
  const whole = JSON.stringify(input) ?? ''
  return whole.length <= 2000 ? whole : `${whole.slice(0, 1000)}${whole.length}${whole.slice(-1000)}`
}

export function callAnnounced(payload: Payload): void {
  const { tool_use_id: id, tool_name: name, tool_input: input } = payload
  if (id) announced.set(id, { id, name, input: digest(input), caller: callerOf(payload) })
  for (const oldest of announced.keys()) {
    if (announced.size <= CALLS_REMEMBERED) break
    announced.delete(oldest)
  }
}

/** A batch of calls is over, whether they ran, failed or were refused. */
export function callsEnded(payload: Payload): void {
  for (const call of announced.values()) if (call.caller === callerOf(payload)) announced.delete(call.id)
}

function blocksOf(line: string): z.infer<typeof lineSchema>['message']['content'] {
  try {
    return line.includes('"tool_') ? lineSchema.parse(JSON.parse(line)).message.content : []
  } catch {
    return []
  }
}

async function unansweredCalls(transcript: string): Promise<Call[]> {
  const file = await open(transcript)
  const calls = new Map<string, Call>()
  try {
    const { size } = await file.stat()
    for await (const line of file.readLines({ start: Math.max(size - TAIL_BYTES, 0), autoClose: false })) {
      for (const { type, id, name = '', input, tool_use_id = '' } of blocksOf(line)) {
        if (type === 'tool_use' && id) calls.set(id, { id, name, input })
        if (type === 'tool_result') calls.delete(tool_use_id)
      }
    }
  } finally {
    await file.close()
  }
  return [...calls.values()]
}

/**
 * A permission request does not name its tool call, and the result that will end it names nothing else.
 * The call was announced just before; if the server was down then, it is still unanswered in the transcript.
 */
export async function findCallId(payload: Payload): Promise<string | null> {
  const { tool_name: name, tool_input: input, transcript_path: main, agent_id: agent } = payload
  const remembered = [...announced.values()].filter((call) => call.caller === callerOf(payload) && call.name === name)
  const known = remembered.findLast((call) => call.input === digest(input))
  if (known) {
    announced.delete(known.id)
    return known.id
  }
  const transcript = agent ? join(subagentFolder(main), `agent-${agent}.jsonl`) : main
  const candidates = (await unansweredCalls(transcript).catch(() => [])).filter((call) => call.name === name)
  // Claude Code, or another hook, may have rewritten the input. The last call of that tool is then the best match.
  return (
    (candidates.findLast((call) => isDeepStrictEqual(call.input, input)) ?? candidates.at(-1) ?? remembered.at(-1))
      ?.id ?? null
  )
}
