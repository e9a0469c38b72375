import { type CallToolResult, createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { version } from '../../package.json'
import { adapterOf } from '../app/agents.ts'
import type { App } from '../app/app.ts'
import { tools } from '../app/operations/index.ts'
import { type Operation, perform } from '../app/operations/operation.ts'
import { readTask } from '../app/read-task.ts'
import { reportReplyView } from '../app/views/schemas.ts'
import { describeError } from './errors.ts'

const INSTRUCTIONS = `Vigie supervises your task. Report through its tools: ${tools.map(({ name }) => name).join(', ')}.`

async function callTool(
  app: App,
  id: string,
  tool: Operation,
  input: unknown,
  meta: Record<string, unknown>,
): Promise<CallToolResult> {
  try {
    const reportId = adapterOf((await readTask(app, id)).agent).callId?.(meta) ?? null
    const reply = await perform(app, tool, { caller: { kind: 'task', id }, input, reportId, meta })
    return { content: [{ type: 'text', text: reportReplyView.parse(reply).message }] }
  } catch (error) {
    return { content: [{ type: 'text', text: describeError(app, error).message }], isError: true }
  }
}

/** Stateless, so that an agent goes on using it across a restart of the server. */
export function serveMcp(app: App, taskId: string, request: Request, parsedBody: unknown): Promise<Response> {
  const handler = createMcpHandler(
    () => {
      const server = new McpServer(
        { name: 'vigie', version },
        { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
      )
      for (const tool of tools) {
        const declaration = {
          description: tool.summary,
          inputSchema: tool.input,
          annotations: { readOnlyHint: tool.name === 'status' },
        }
        server.registerTool(tool.name, declaration, (input, { mcpReq }) =>
          callTool(app, taskId, tool, input, mcpReq._meta ?? {}),
        )
      }
      return server
    },
    { onerror: (error) => app.log.debug({ err: error }, 'an MCP request was rejected') },
  )
  return handler.fetch(request, { parsedBody })
}
