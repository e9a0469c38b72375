import * as z from 'zod'
import { version } from '../../package.json'
import { routes } from '../app/operations/index.ts'
import { WEBHOOK_PATH } from './webhook.ts'

const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) })

function json(schema: z.ZodType, io: 'input' | 'output'): object {
  return { content: { 'application/json': { schema: z.toJSONSchema(schema, { io, unrepresentable: 'any' }) } } }
}

function describe({ method, path, declared }: (typeof routes)[number]): object {
  const fields = Object.entries<z.ZodType>(declared.input.shape)
  const isInPath = (name: string): boolean => path.includes(`{${name}}`)
  const parameters = fields
    .filter(([name]) => isInPath(name) || method !== 'POST')
    .map(([name, schema]) => ({
      name,
      in: isInPath(name) ? 'path' : 'query',
      required: isInPath(name),
      schema: z.toJSONSchema(schema, { io: 'input' }),
    }))
  const body = z.strictObject(Object.fromEntries(fields.filter(([name]) => !isInPath(name))))
  return {
    operationId: declared.name,
    summary: declared.summary,
    tags: [declared.access === 'task' ? 'agent' : 'person'],
    parameters,
    ...(method === 'POST' ? { requestBody: json(body, 'input') } : {}),
    responses: {
      [declared.status ?? 200]: { description: 'Done', ...json(declared.output, 'output') },
      default: { description: 'Refused', ...json(errorSchema, 'output') },
    },
  }
}

function plainGet(operationId: string, summary: string, more: object = {}): Record<string, object> {
  return { get: { operationId, summary, responses: { 200: { description: summary } }, ...more } }
}

const webhook = {
  operationId: 'githubWebhook',
  summary: 'An event from GitHub, signed with `github.webhookSecret`. The PRs that it names are read at once',
  security: [],
  parameters: [{ name: 'X-Hub-Signature-256', in: 'header', required: true, schema: { type: 'string' } }],
  requestBody: { content: { 'application/json': {}, 'application/x-www-form-urlencoded': {} } },
  responses: {
    202: { description: 'Taken' },
    default: { description: 'Refused', ...json(errorSchema, 'output') },
  },
}

export function openApiDocument(): object {
  const inPath = (name: string): object => ({ name, in: 'path', required: true, schema: { type: 'string' } })
  const paths: Record<string, Record<string, object>> = {
    '/api/health': plainGet('health', 'Whether the server is up', { security: [] }),
    [WEBHOOK_PATH]: { post: webhook },
    '/api/events': plainGet('events', 'Server-sent events, each naming the task that changed'),
    '/api/tasks/{id}/files/{sha256}': plainGet('downloadFile', 'A delivered file', {
      parameters: [inPath('id'), inPath('sha256')],
    }),
  }
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describe(route) }
  return {
    openapi: '3.1.0',
    info: { title: 'Vigie', version },
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  }
}
