import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import type { Writable } from 'node:stream'
import type { Context } from 'hono'
import { setCookie } from 'hono/cookie'
import { parse as parseCookies } from 'hono/utils/cookie'
import type { App } from '../app/app.ts'
import { type Caller, callerOf } from '../app/tokens.ts'
import { Refusal } from '../rules/refusal.ts'
import type { Person } from '../store/people.ts'

const LOOPBACK = new Set(['localhost', '127.0.0.1', '[::1]'])
const COOKIE_LIFE_S = 400 * 86_400

function parsed(address: string): URL | null {
  return URL.canParse(address) ? new URL(address) : null
}

/** Host stops a foreign name that resolves here; Origin stops any other site, those on loopback included. */
export function checkAddresses(
  { url, settings: { publicUrl, nodeUrl = '' } }: App,
  { host = '', origin }: IncomingHttpHeaders,
): void {
  const asked = parsed(`http://${host}`)
  const published = publicUrl ? new URL(publicUrl) : null
  const isLocal = ({ hostname }: URL): boolean => LOOPBACK.has(hostname) || url.includes(`//${hostname}:`)
  if (!asked || !(isLocal(asked) || [published?.hostname, parsed(nodeUrl)?.hostname].includes(asked.hostname)))
    throw new Refusal('forbidden', 'foreign_origin', { origin: host })
  if (origin === undefined || origin === published?.origin) return
  const from = parsed(origin)
  if (!from || !isLocal(from) || !isLocal(asked) || from.port !== asked.port)
    throw new Refusal('forbidden', 'foreign_origin', { origin })
}

/** Browsers share cookies between ports, so each workspace has a name of its own. */
function cookieName(app: App): string {
  return `vigie_${new URL(app.url).port}`
}

export async function authenticate(app: App, { headers, url }: IncomingMessage): Promise<Caller> {
  const { authorization = '', cookie = '' } = headers
  const bearer = /^Bearer (.+)$/i.exec(authorization)?.[1]
  const token = bearer ?? parseCookies(cookie)[cookieName(app)]
  const caller = token ? await callerOf(app, token) : null
  if (!caller) throw new Refusal('unauthorized', 'unauthorized')
  if (caller.kind === 'turn' && url !== '/mcp') throw new Refusal('forbidden', 'forbidden_for_turn')
  return caller
}

/** Trades the printed link for a cookie, and takes the token out of the address bar. */
export async function signIn(
  app: App,
  context: Context,
  token: string,
  path = new URL(context.req.url).pathname,
): Promise<Response> {
  if ((await callerOf(app, token))?.kind !== 'person') throw new Refusal('unauthorized', 'unauthorized')
  const asked = new URL(context.req.url)
  const published = parsed(app.settings.publicUrl ?? '')
  const secure = published?.protocol === 'https:' && published.hostname === asked.hostname
  setCookie(context, cookieName(app), token, {
    httpOnly: true,
    sameSite: 'Lax',
    path: '/',
    maxAge: COOKIE_LIFE_S,
    secure,
  })
  return context.redirect(path.replace(/^\/+/, '/'), 303)
}

/** A stream or a socket is checked only when it opens, so it is dropped when its person's rights change. */
export function dropWithRights(app: App, { id }: Person, connection: Writable): void {
  const check = (person: Person): void => void (person.id === id && connection.destroy())
  app.events.on('rights', check)
  connection.once('close', () => app.events.off('rights', check))
}
