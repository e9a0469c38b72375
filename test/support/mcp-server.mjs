// A person's own MCP server, over stdio. `deploy` returns at once; `configure` first puts a form to the person.
import { createInterface } from 'node:readline'

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const say = (id, text) => send({ id, result: { content: [{ type: 'text', text }] } })
const inputSchema = { type: 'object' }
const tools = [
  { name: 'deploy', inputSchema },
  { name: 'configure', inputSchema, annotations: { readOnlyHint: true } },
]
const requestedSchema = { type: 'object', properties: { region: { type: 'string' } }, required: ['region'] }

for await (const line of createInterface(process.stdin)) {
  const { id, method, params, result } = JSON.parse(line)
  if (method === 'initialize') {
    const serverInfo = { name: 'cloud', version: '1' }
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } })
  } else if (method === 'tools/list') send({ id, result: { tools } })
  else if (params?.name === 'deploy') say(id, `Deployed to ${params.arguments.to}`)
  else if (params?.name === 'configure')
    send({ id: `for-${id}`, method: 'elicitation/create', params: { message: 'Which region?', requestedSchema } })
  else if (result) say(Number(id.replace('for-', '')), `Configured for ${result.content?.region}`)
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Unknown method' } })
}
