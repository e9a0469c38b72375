import Ajv from 'ajv'
import addFormats from 'ajv-formats'
import openapi from '../../fixtures/github/openapi.json' with { type: 'json' }

export interface Reply {
  status: number
  body?: unknown
  headers?: Record<string, string>
}

/** What any operation may answer, and so none lists: a refused token, a limit, a hidden repository, a redirect. */
const generalStatuses = [301, 307, 401, 403, 404, 410, 429]

const ajv = addFormats(new Ajv({ strict: false, formats: { 'repo.nwo': /^[\w.-]+\/[\w.-]+$/ } }))
ajv.addSchema({ components: openapi.components }, 'github')

function faultsOf(schema: { $ref?: string }, value: unknown): string[] {
  return ajv.validate(schema.$ref ? `github${schema.$ref}` : schema, value) ? [] : [ajv.errorsText()]
}

export function findOperation(method: string, path: string) {
  for (const [id, operation] of Object.entries(openapi.operations)) {
    const match = new RegExp(`^${operation.path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`).exec(path)
    if (match && operation.method === method) return { id, params: { ...match.groups } }
  }
  return null
}

export function requestFaults(id: string, params: Record<string, string>, body: object | undefined): string[] {
  const { parameters, requestBody } = openapi.operations[id]
  const faults = parameters.flatMap(({ name, schema }) =>
    faultsOf(schema, schema.type === 'integer' ? Number(params[name]) : params[name]),
  )
  if (body === undefined) return requestBody?.required ? [...faults, 'needs a body'] : faults
  const schema = requestBody?.content['application/json'].schema
  if (!schema) return [...faults, 'takes no body']
  const unknown = Object.keys(body).filter((name) => !(name in schema.properties))
  return [...faults, ...faultsOf(schema, body), ...unknown.map((name) => `has no field ${name}`)]
}

export function replyFaults(id: string, { status, body }: Reply): string[] {
  const response = openapi.operations[id].responses[status]
  if (response) return response.content ? faultsOf(response.content['application/json'].schema, body) : []
  if (!generalStatuses.includes(status)) return [`never answers ${status}`]
  return faultsOf({ $ref: '#/components/schemas/basic-error' }, body)
}

/** Gives a blank value to each required field that `value` leaves out. */
export function complete(name: string, value: object): unknown {
  return fill(openapi.components.schemas[name], value)
}

function fill(schema, value) {
  if (schema.$ref) return fill(openapi.components.schemas[schema.$ref.split('/').at(-1)], value)
  if (value === undefined && schema.nullable) return null
  if (schema.type === 'object' && value !== null) {
    const names = new Set<string>([...(schema.required ?? []), ...Object.keys(value ?? {})])
    return Object.fromEntries([...names].map((name) => [name, fill(schema.properties[name], value?.[name])]))
  }
  if (value !== undefined) return value
  const string = { uri: 'https://github.test/', 'date-time': '2026-01-01T00:00:00Z' }[schema.format] ?? ''
  return schema.enum?.[0] ?? { string, integer: 0, boolean: false, array: [] }[schema.type]
}
