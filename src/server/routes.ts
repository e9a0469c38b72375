import type { HttpBindings } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { type Context, Hono } from 'hono'
import { TrieRouter } from 'hono/router/trie-router'
import { version } from '../../package.json'
import type { App } from '../app/app.ts'
import { takeCall } from '../app/nodes/calls.ts'
import { routes } from '../app/operations/index.ts'
import { perform, requirePerson } from '../app/operations/operation.ts'
import type { Caller } from '../app/tokens.ts'
import { sayTo } from '../languages/say.ts'
import { Refusal } from '../rules/refusal.ts'
import type { Reader } from '../rules/text/language.ts'
import { handleHook, reportContext, requireTask } from './agent-requests.ts'
import { authenticate, checkAddresses, dropWithRights, signIn } from './auth.ts'
import { readJson } from './body.ts'
import { describeError } from './errors.ts'
import { streamEvents } from './events.ts'
import { serveDeliveredFile, servePage } from './files.ts'
import { requireNode } from './node-routes.ts'
import { openApiDocument } from './openapi.ts'
import { readerOf } from './reader.ts'
import { replayEarlierReports } from './spool.ts'
import { takeWebhook, WEBHOOK_PATH } from './webhook.ts'

/** A hook may carry a whole file. Only a few of its fields are kept. */
const HOOK_LIMIT_BYTES = 64 * 1024 * 1024

const SAFETY_HEADERS = {
  // The terminal emulator styles its cells inline.
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
}

type Env = { Bindings: HttpBindings; Variables: { caller: Caller } }

function isPageRequest({ req }: Context): boolean {
  return req.method === 'GET' && !/^\/(api|hook|mcp|node|metrics)(\/|$)/.test(req.path)
}

/** Agents and the manager read English, whatever their client asks for. */
function callersReader(context: Context<Env>): Reader {
  const caller: Caller | undefined = context.var.caller
  return caller && caller.kind !== 'person' ? { language: 'en' } : readerOf(context, caller?.person ?? null)
}

async function inputOf(app: App, context: Context<Env>): Promise<object> {
  const { req, env } = context
  const given = req.method === 'POST' ? await readJson(env.incoming, app.settings.limits.requestBytes) : req.query()
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw new Refusal('invalid', 'request_not_json')
  return { ...given, ...req.param() }
}

function addAgentRoutes(app: App, http: Hono<Env>): void {
  http.post('/hook', async (context) => {
    const { env, req, var: found } = context
    const payload = await readJson(env.incoming, HOOK_LIMIT_BYTES)
    const ticket = req.header('x-vigie-ticket') ?? null
    // Only a hook that waits needs to know that its caller has gone, and the signal is costly to make.
    const signal = ticket === null ? app.closing : req.raw.signal
    const reply = await handleHook(app, found.caller, { payload, ticket, replayed: false, signal })
    if ('comeBack' in reply) return context.text(reply.comeBack, 202)
    return reply.output ? context.json(reply.output) : context.body(null, 204)
  })
  http.all('/mcp', async ({ env, req, var: found }) => {
    const caller = found.caller.kind === 'turn' ? found.caller.turn : requireTask(found.caller)
    const body = req.method === 'POST' ? await readJson(env.incoming, app.settings.limits.requestBytes) : undefined
    const { serveMcp } = await import('./mcp.ts')
    return serveMcp(app, caller, new Request(req.url, { method: req.method, headers: req.raw.headers }), body)
  })
}

function addNodeRoutes(app: App, http: Hono<Env>): void {
  http.use('/node/*', ({ var: found, env }, next) => {
    requireNode(app, found.caller, env.incoming)
    return next()
  })
  http.post('/node/calls/:name', async (context) =>
    context.json(
      await takeCall(app, context.req.param('name'), await readJson(context.env.incoming, HOOK_LIMIT_BYTES)),
    ),
  )
  http.get('/node/files/:id/:sha256', (context) =>
    serveDeliveredFile(app, context, context.req.param('id'), context.req.param('sha256')),
  )
}

export function createRoutes(app: App, pageFolder: string): Hono<Env> {
  // The default router compiles every route at the first request.
  const http = new Hono<Env>({ router: new TrieRouter() })
  http.use(async (context, next) => {
    const { incoming, outgoing } = context.env
    for (const [name, value] of Object.entries(SAFETY_HEADERS)) outgoing.setHeader(name, value)
    checkAddresses(app, incoming.headers)
    if (context.req.path === '/api/health') return context.json({ ok: true, version })
    if (context.req.path === WEBHOOK_PATH && context.req.method === 'POST') {
      await takeWebhook(app, incoming)
      return context.body(null, 202)
    }
    if (context.req.path === '/join') return (await import('./join.ts')).serveInvitation(app, context)
    if (context.req.path === '/api/calendar.ics')
      return (await import('./calendar-feed.ts')).serveCalendarFeed(app, context)
    const linkToken = isPageRequest(context) ? context.req.query('token') : undefined
    if (linkToken) return signIn(app, context, linkToken)
    context.set('caller', await authenticate(app, incoming))
    return next()
  })

  http.on('POST', ['/api/report/*', '/mcp'], async ({ var: { caller } }, next) => {
    if (caller.kind === 'task') await replayEarlierReports(app, caller.id)
    return next()
  })
  addAgentRoutes(app, http)
  addNodeRoutes(app, http)
  for (const { method, path, declared } of routes) {
    http.on(method, path.replace(/\{(\w+)\}/g, ':$1'), async (context) => {
      const request = {
        caller: context.var.caller,
        input: await inputOf(app, context),
        reader: callersReader(context),
        ...reportContext((name) => context.req.header(name)),
      }
      return context.json(await perform(app, declared, request), declared.status ?? 200)
    })
  }

  http.use((context, next) => {
    requirePerson(context.var.caller, 'read')
    return next()
  })
  http.get('/api/openapi.json', (context) => context.json(openApiDocument()))
  http.get('/metrics', async (context) => (await import('./metrics.ts')).serveMetrics(app, context))
  http.get('/api/events', async ({ env, req, var: found }) => {
    const person = requirePerson(found.caller, 'read')
    dropWithRights(app, person, env.outgoing)
    await streamEvents(app, person.id, env.outgoing, req.header('last-event-id'))
    return RESPONSE_ALREADY_SENT
  })
  http.get('/api/tasks/:id/files/:sha256', (context) =>
    serveDeliveredFile(app, context, context.req.param('id'), context.req.param('sha256')),
  )
  http.all('*', (context) => {
    if (isPageRequest(context)) return servePage(context, pageFolder, callersReader(context).language)
    throw new Refusal('missing', 'route_not_found', { route: `${context.req.method} ${context.req.path}` })
  })

  http.onError(async (error, context) => {
    const { status, ...refusal } = describeError(app, error, await sayTo(callersReader(context)))
    const isForBrowser = isPageRequest(context) && context.req.header('accept')?.includes('text/html')
    return isForBrowser ? context.text(refusal.message, status) : context.json({ error: refusal }, status)
  })
  return http
}
