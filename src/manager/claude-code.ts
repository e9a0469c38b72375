import * as z from 'zod'
import { run } from '../host/run.ts'
import { lastWords, parseLine, type Run, type RunEvent, type Runner, TOKEN_VARIABLE } from './runner.ts'

const TOOL_PREFIX = 'mcp__vigie__'

/** The person's settings are loaded, since their login may be there. This takes out the rest. */
const ENV = {
  // Otherwise an `@path` in an agent's words would have that file attached.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
}
const SETTINGS = { disableAllHooks: true, outputStyle: 'default', env: ENV }

const usageSchema = z.object({
  input_tokens: z.number().nullish(),
  cache_creation_input_tokens: z.number().nullish(),
  output_tokens: z.number().nullish(),
})
const streamedSchema = z.object({
  type: z.string(),
  message: z.object({ usage: usageSchema }).optional(),
  usage: usageSchema.optional(),
  content_block: z.object({ type: z.string(), name: z.string().optional() }).optional(),
  delta: z.object({ text: z.string().optional() }).optional(),
})
const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('stream_event'), event: streamedSchema }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })),
  }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean(),
    subtype: z.string(),
    result: z.string().optional(),
    errors: z.array(z.string()).optional(),
  }),
])

function flags({ systemPrompt, model, mcp }: Run): string[] {
  // Claude Code expands it, which keeps the token off the command line.
  const headers = { Authorization: `Bearer \${${TOKEN_VARIABLE}}` }
  const servers = { mcpServers: { vigie: { type: 'http', url: mcp.url, headers, alwaysLoad: true } } }
  return [
    ['--print', '--verbose', '--output-format', 'stream-json', '--include-partial-messages'],
    ['--tools', '', '--allowedTools', 'mcp__vigie', '--permission-mode', 'dontAsk', '--disable-slash-commands'],
    ['--strict-mcp-config', '--mcp-config', JSON.stringify(servers), '--no-chrome'],
    ['--setting-sources', 'user', '--settings', JSON.stringify(SETTINGS)],
    ['--no-session-persistence', '--system-prompt', systemPrompt],
    model ? ['--model', model] : [],
  ].flat()
}

function streamReader(): (streamed: z.output<typeof streamedSchema>) => RunEvent {
  let opening: z.output<typeof usageSchema> = {}
  return ({ type, message, usage, content_block: block, delta }) => {
    if (message) opening = message.usage
    if (block?.type === 'text') return { type: 'message' }
    if (block?.name) return { type: 'tool', name: block.name.replace(TOOL_PREFIX, '') }
    if (delta?.text) return { type: 'text', delta: delta.text }
    if (type !== 'message_delta') return { type: 'working' }
    const counts = usageSchema.keyof().options.map((name) => usage?.[name] ?? opening[name] ?? 0)
    return { type: 'reply', tokens: counts.reduce((sum, count) => sum + count) }
  }
}

export const runClaudeCode: Runner = async (turn) => {
  const [program = '', ...words] = turn.program.command
  const eventOf = streamReader()
  const toolless = new AbortController()
  let failure: string | null | undefined
  let hasStreamedLastMessage = false

  const ended = await run(program, [...words, ...flags(turn)], {
    cwd: turn.folder,
    env: { ...turn.program.env, ...ENV, [TOKEN_VARIABLE]: turn.mcp.token },
    // A leading slash would make it a command, even with commands turned off.
    input: turn.prompt.replace(/^\s*\//, '\\/'),
    timeoutMs: null,
    tethered: true,
    signal: AbortSignal.any([turn.signal, toolless.signal]),
    onLine(json) {
      const line = parseLine(lineSchema, json)
      if (line?.type === 'stream_event') {
        const event = eventOf(line.event)
        if (event.type === 'text' || event.type === 'tool') hasStreamedLastMessage = event.type === 'text'
        turn.onEvent(event)
      } else if (line?.type === 'system') {
        const status = line.mcp_servers.find(({ name }) => name === 'vigie')?.status ?? 'not allowed'
        if (status === 'connected') return
        failure = `MCP server vigie: ${status}`
        toolless.abort()
      } else if (line && failure === undefined) {
        failure = line.is_error ? (line.result ?? line.errors?.join('\n') ?? line.subtype) : null
        // Where a provider cannot stream, the text comes only here.
        if (line.is_error || hasStreamedLastMessage || !line.result) return
        turn.onEvent({ type: 'message' })
        turn.onEvent({ type: 'text', delta: line.result })
      }
    },
  })
  return failure === undefined ? lastWords(ended) : failure
}
