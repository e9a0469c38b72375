// Writes test/fixtures/github/openapi.json: the operations that Vigie calls, without their prose and examples.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const OPERATIONS = [
  'actions/download-job-logs-for-workflow-run',
  'pulls/create',
  'pulls/get',
  'pulls/get-merge-async-result',
  'pulls/merge',
  'pulls/merge-async',
  'pulls/update',
  'repos/get-collaborator-permission-level',
]
const PROSE = /^(description|summary|title|examples?|externalDocs|tags|x-.*)$/

const [folder] = process.argv.slice(2)
if (!folder) throw new Error('Give the folder of an installed @octokit/openapi.')
const whole = JSON.parse(readFileSync(join(folder, 'generated/api.github.com.json'), 'utf8'))
const subset = { version: whole.info.version, operations: {}, components: {} }

/** The keys of `properties` are names of fields, which may well be `title` or `description`. */
function trim(node, keysAreNames = false) {
  if (Array.isArray(node)) return node.map((item) => trim(item))
  if (node === null || typeof node !== 'object') return node
  if (node.$ref) return follow(node.$ref)
  // Ajv refuses a `nullable` with no `type`.
  const isKept = (key) => keysAreNames || !(PROSE.test(key) || (key === 'nullable' && !node.type))
  const kept = Object.entries(node).filter(([key]) => isKept(key))
  return Object.fromEntries(kept.map(([key, value]) => [key, trim(value, !keysAreNames && key === 'properties')]))
}

function follow($ref) {
  const [, , kind, name] = $ref.split('/')
  if (kind !== 'schemas') return trim(whole.components[kind][name])
  subset.components.schemas ??= {}
  if (!subset.components.schemas[name]) {
    subset.components.schemas[name] = {}
    subset.components.schemas[name] = trim(whole.components.schemas[name])
  }
  return { $ref }
}

for (const [path, methods] of Object.entries(whole.paths))
  for (const [method, operation] of Object.entries(methods))
    if (OPERATIONS.includes(operation.operationId))
      subset.operations[operation.operationId] = { method: method.toUpperCase(), path, ...trim(operation) }
follow('#/components/schemas/basic-error')

writeFileSync(new URL('../../fixtures/github/openapi.json', import.meta.url), `${JSON.stringify(subset)}\n`)
