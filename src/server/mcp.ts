import {
  type CallToolResult,
  createMcpHandler,
  McpServer,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server'
import { version } from '../../package.json'
import { adapterOf } from '../app/agents.ts'
import type { App } from '../app/app.ts'
import type { RunningTurn } from '../app/manager/running-turn.ts'
import { managerTools } from '../app/manager/tools.ts'
import { tools } from '../app/operations/index.ts'
import { type Operation, perform } from '../app/operations/operation.ts'
import { readTask } from '../app/read-task.ts'
import { reportReplyView } from '../app/views/task-schemas.ts'
import { KEPT } from '../client/spool.ts'
import { Outage } from '../rules/outage.ts'
import { describeError } from './errors.ts'
import { keepReport } from './spool.ts'

const INSTRUCTIONS = `Vigie supervises your task. Report through its tools: ${tools.map(({ name }) => name).join(', ')}.`

async function callTool(
  app: App,
  id: string,
  tool: Operation,
  input: unknown,
  meta: Record<string, unknown>,
): Promise<CallToolResult> {
  let reportId: string | null = null
  try {
    reportId = adapterOf((await readTask(app, id)).agent).callId?.(meta) ?? null
    const reply = await perform(app, tool, { caller: { kind: 'task', id }, input, reportId, meta })
    return { content: [{ type: 'text', text: reportReplyView.parse(reply).message }] }
  } catch (error) {
    if (error instanceof Outage && keepReport(app, id, tool.name, input, reportId))
      return { content: [{ type: 'text', text: KEPT }] }
    return { content: [{ type: 'text', text: describeError(app, error).message }], isError: true }
  }
}

function serverWith(instructions: string): McpServer {
  return new McpServer({ name: 'vigie', version }, { instructions, capabilities: { tools: { listChanged: false } } })
}

/** Listed to the agent, and left for the operation to check: the library's own refusal would not say who has control. */
function listedOnly({ '~standard': schema }: Operation['input']): StandardSchemaWithJSON {
  return {
    '~standard': { version: 1, vendor: 'vigie', jsonSchema: schema.jsonSchema, validate: (value) => ({ value }) },
  }
}

function serverForTask(app: App, taskId: string): McpServer {
  const server = serverWith(INSTRUCTIONS)
  for (const tool of tools) {
    const declaration = {
      description: tool.summary,
      inputSchema: listedOnly(tool.input),
      annotations: { readOnlyHint: tool.name === 'status' },
    }
    server.registerTool(tool.name, declaration, (input, { mcpReq }) =>
      callTool(app, taskId, tool, input, mcpReq._meta ?? {}),
    )
  }
  return server
}

function serverForTurn(app: App, turn: RunningTurn): McpServer {
  const server = serverWith('The tools of Vigie’s manager.')
  for (const tool of managerTools.filter(({ lanes }) => lanes.includes(turn.lane))) {
    const declaration = {
      description: tool.summary,
      inputSchema: tool.input,
      annotations: { readOnlyHint: tool.readOnly === true },
    }
    server.registerTool(tool.name, declaration, async (input): Promise<CallToolResult> => {
      try {
        return { content: [{ type: 'text', text: await turn.call(tool, input) }] }
      } catch (error) {
        const { code, message } = describeError(app, error)
        return { content: [{ type: 'text', text: `Refused (${code}): ${message}` }], isError: true }
      }
    })
  }
  return server
}

/** For a task, by its id, or a turn. Stateless, so that an agent goes on using it across a restart of the server. */
export function serveMcp(
  app: App,
  caller: string | RunningTurn,
  request: Request,
  parsedBody: unknown,
): Promise<Response> {
  const handler = createMcpHandler(
    () => (typeof caller === 'string' ? serverForTask(app, caller) : serverForTurn(app, caller)),
    { onerror: (error) => app.log.debug({ err: error }, 'an MCP request was rejected') },
  )
  return handler.fetch(request, { parsedBody })
}
