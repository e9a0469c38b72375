import { playInClaudeCode } from './claude-code-moves.ts'
import { sendEvents, sendJson, uniqueId } from './http.ts'
import type { Entry, ModelRequest, Pieces, Protocol } from './protocol.ts'
import { resetSeconds } from './steps.ts'

type Content = string | { type: string; id?: string; tool_use_id?: string; text?: string; content?: Content }[]

interface Message {
  role: 'user' | 'assistant' | 'system'
  content: Content
}

interface Body {
  model: string
  system?: Content
  messages: Message[]
  tools?: { name: string }[]
  output_config?: { format?: unknown }
}

const ERRORS = {
  usage_limit: { status: 429, type: 'rate_limit_error', message: 'Usage limit reached' },
  server_error: { status: 500, type: 'api_error', message: 'Internal server error' },
  // Claude Code knows a billing error by these words.
  billing: { status: 400, type: 'invalid_request_error', message: 'Your credit balance is too low' },
}

/** The Messages API, as Claude Code uses it. */
export const anthropic: Protocol = {
  play: playInClaudeCode,

  read(headers, json) {
    const body = json as Body
    const agentId = headers['x-claude-code-agent-id']
    return {
      purpose: sidePurpose(body) ?? (agentId ? 'subagent' : 'main'),
      conversation: String(agentId ?? headers['x-claude-code-session-id']),
      model: body.model,
      systemPrompt: textOf(body.system),
      tools: body.tools?.map((tool) => tool.name) ?? [],
      history: body.messages.flatMap(entriesOf),
    }
  },

  send(response, reply, { model }) {
    const blocks =
      'text' in reply
        ? [{ start: { type: 'text', text: '' }, deltas: (reply.pieces ?? [reply.text]).map(textDelta) }]
        : reply.calls.map(({ id, name, input }) => ({
            start: { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
            deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify(input) }],
          }))
    const usage = { input_tokens: 1000, output_tokens: 50 }
    const message = { id: uniqueId('msg'), type: 'message', role: 'assistant', model, content: [], usage }
    sendEvents(response, [
      { type: 'message_start', message },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => (delta instanceof Promise ? delta : { type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'text' in reply ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ])
  },

  fail(response, failure) {
    const { status, ...error } = ERRORS[failure.fail]
    const limit = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': resetSeconds(failure),
    }
    const headers = { 'x-should-retry': 'false', ...(failure.fail === 'usage_limit' ? limit : {}) }
    sendJson(response, status, { type: 'error', error }, headers)
  },
}

function textDelta(piece: Pieces[number]): object {
  return typeof piece === 'string' ? { type: 'text_delta', text: piece } : piece
}

function sidePurpose({ messages, tools, output_config }: Body): ModelRequest['purpose'] | undefined {
  const sinceLastReply = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  const asked = sinceLastReply.map(({ content }) => textOf(content)).join('\n')
  if (/summary of the conversation/i.test(asked) && asked.includes('<summary>')) return 'compaction'
  if (asked.includes('SUGGESTION MODE')) return 'other'
  if (tools?.length) return undefined
  return output_config?.format ? 'title' : 'other'
}

function entriesOf({ role, content }: Message): Entry[] {
  const blocks: Content = typeof content === 'string' ? [{ type: 'text', text: content }] : content
  return blocks.map((block): Entry => {
    if (block.type === 'tool_use') return { kind: 'call', id: block.id ?? '' }
    const text = textOf([block])
    if (role === 'assistant') return { kind: 'said', text }
    const isTyped = role === 'user' && block.type === 'text' && !text.startsWith('<system-reminder>')
    return { kind: isTyped ? 'message' : 'context', text, resultOf: block.tool_use_id }
  })
}

function textOf(content: Content = ''): string {
  return typeof content === 'string' ? content : content.map((block) => block.text ?? textOf(block.content)).join('\n')
}
