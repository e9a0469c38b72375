import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { badCredentials, type Failure, failureReply } from './failures.ts'
import { answerGraphql } from './graphql.ts'
import { findOperation, type Reply, replyFaults, requestFaults } from './openapi.ts'
import { answerRest, type RestState } from './rest.ts'

export interface ServerState extends RestState {
  token: string
  failure: Failure | null
  calls: { at: number; method: string; path: string }[]
  violations: string[]
}

function answerLog({ repos, violations }: ServerState, { url, headers }: IncomingMessage): Reply {
  if (headers.authorization) violations.push('The token was sent to the store of logs.')
  const checks = [...repos.values()].flatMap((repo) => repo.prs).flatMap((pr) => pr.checks)
  return { status: 200, body: checks.find(({ id }) => url === `/logs/${id}`)?.log }
}

function answer(state: ServerState, request: IncomingMessage, body: object | undefined): Reply {
  const { method = '', url = '', headers } = request
  if (url.startsWith('/logs/')) return answerLog(state, request)
  const isGraphql = method === 'POST' && url === '/api/graphql'
  if (headers.authorization?.replace(/^(bearer|token) /i, '') !== state.token) return badCredentials
  const failure = state.failure && failureReply(state.failure, isGraphql)
  if (failure) return failure
  if (isGraphql) return { status: 200, body: answerGraphql(state.repos, body, state.violations) }

  const operation = url.startsWith('/api/v3/') && findOperation(method, url.slice('/api/v3'.length))
  if (!operation) throw new Error('is not in the schema')
  if (headers['x-github-api-version'] !== '2022-11-28') throw new Error('does not pin the API version')
  const faults = requestFaults(operation.id, operation.params, body)
  if (faults.length > 0) throw new Error(faults.join('; '))
  const reply = answerRest(state, operation.id, operation.params, body, url)
  state.violations.push(...replyFaults(operation.id, reply).map((fault) => `Reply to ${method} ${url}: ${fault}`))
  return reply
}

/** Sets `state.origin`. Returns what stops it. */
export async function serve(state: ServerState): Promise<() => Promise<void>> {
  const server = createServer(async (request, response) => {
    const { method = '', url: path = '' } = request
    state.calls.push({ at: Date.now(), method, path })
    const sent = await text(request).catch(() => null)
    if (sent === null || state.failure?.kind === 'hang') return
    try {
      const { status, headers, body = '' } = answer(state, request, sent ? JSON.parse(sent) : undefined)
      const isText = typeof body === 'string'
      response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...headers })
      response.end(isText ? body : JSON.stringify(body))
    } catch (error) {
      state.violations.push(`${method} ${path}: ${error.message}`)
      response.writeHead(500).end()
    }
  })
  // A test's own git calls block this process, and an idle connection would be closed under the next request.
  server.keepAliveTimeout = 0
  await once(server.listen(0, '127.0.0.1'), 'listening')
  state.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return () =>
    new Promise((resolve) => {
      server.close(() => resolve())
      server.closeAllConnections()
    })
}
