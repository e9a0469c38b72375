import { playInCodex } from './codex-moves.ts'
import { sendEvents, sendJson, uniqueId } from './http.ts'
import type { Entry, ModelRequest, Pieces, Protocol, ToolCall } from './protocol.ts'
import { resetSeconds } from './steps.ts'

type Content = string | { text?: string; encrypted_content?: string }[]

interface Item {
  type: string
  role?: 'user' | 'assistant' | 'developer'
  call_id?: string
  content?: Content
  output?: Content
}

interface Body {
  model: string
  instructions?: string
  input: Item[]
}

interface TurnMetadata {
  thread_id?: string
  thread_source?: string
  request_kind?: string
}

/** The Responses API, as Codex uses it. */
export const openai: Protocol = {
  play: playInCodex,

  read(headers, json) {
    const { model, instructions, input } = json as Body
    const metadata: TurnMetadata = JSON.parse(String(headers['x-codex-turn-metadata'] ?? '{}'))
    const preamble = input.slice(
      0,
      Math.max(
        0,
        input.findIndex(({ role }) => role === 'user'),
      ),
    )
    return {
      purpose: purposeOf(metadata),
      conversation: String(metadata.thread_id),
      model,
      systemPrompt: [instructions, ...preamble.map(({ content }) => content)].map(textOf).join('\n').trim(),
      tools: [],
      history: input.map(entryOf),
    }
  },

  send(response, reply) {
    const id = uniqueId('resp')
    const usage = { input_tokens: 1000, output_tokens: 50, total_tokens: 1050 }
    const items = 'text' in reply ? [messageItem(reply.text)] : reply.calls.map(callItem)
    sendEvents(
      response,
      [
        { type: 'response.created', response: { id } },
        ...('text' in reply && reply.pieces ? streamed(items[0], reply.pieces) : []),
        ...items.map((item) => ({ type: 'response.output_item.done', item })),
        { type: 'response.completed', response: { id, usage } },
      ],
      limitHeaders(10),
    )
  },

  fail(response, failure) {
    if (failure.fail === 'server_error') return sendJson(response, 500, { error: { message: 'Internal server error' } })
    if (failure.fail === 'billing') {
      const error = { code: 'insufficient_quota', message: 'No credit left' }
      return sendEvents(response, [{ type: 'response.failed', response: { id: uniqueId('resp'), error } }])
    }
    const resetsAt = resetSeconds(failure)
    const headers = { ...limitHeaders(100), 'x-codex-primary-reset-at': resetsAt }
    sendJson(response, 429, { error: { type: 'usage_limit_reached', plan_type: 'plus', resets_at: resetsAt } }, headers)
  },
}

/** Codex keeps the last figure it was given, so a reply that follows a usage limit has to lower it. */
function limitHeaders(usedPercent: number): object {
  return { 'x-codex-primary-used-percent': usedPercent, 'x-codex-primary-window-minutes': 300 }
}

function purposeOf({ thread_source: source, request_kind: kind }: TurnMetadata): ModelRequest['purpose'] {
  if (kind === 'compaction') return 'compaction'
  if (source === 'thread_title') return 'title'
  if (kind !== 'turn') return 'other'
  if (source === 'subagent') return 'subagent'
  return source === undefined || source === 'user' ? 'main' : 'other'
}

function entryOf({ type, role, call_id, content, output }: Item): Entry {
  if (type.endsWith('_call')) return { kind: 'call', id: call_id ?? '' }
  const text = textOf(content ?? output)
  if (role === 'assistant') return { kind: 'said', text }
  return { kind: role === 'user' ? 'message' : 'context', text, resultOf: call_id }
}

function textOf(content?: Content): string {
  if (typeof content === 'string') return content
  return content?.map((part) => part.text ?? part.encrypted_content ?? '').join('\n') ?? ''
}

function messageItem(text: string): object {
  const content = [{ type: 'output_text', text }]
  return { type: 'message', id: uniqueId('msg'), role: 'assistant', phase: 'final_answer', content }
}

function streamed(message: object | undefined, pieces: Pieces) {
  return [
    { type: 'response.output_item.added', item: { ...message, content: [] } },
    ...pieces.map((delta) => (typeof delta === 'string' ? { type: 'response.output_text.delta', delta } : delta)),
  ]
}

/** Code mode's one tool takes JavaScript; the others take JSON. */
function callItem({ id, name, namespace, input }: ToolCall & { id: string }): object {
  const call = { call_id: `call_${id}`, name, namespace }
  return typeof input === 'string'
    ? { type: 'custom_tool_call', id: uniqueId('ctc'), ...call, input }
    : { type: 'function_call', id: uniqueId('fc'), ...call, arguments: JSON.stringify(input) }
}
