import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Call, createClient, type Transport } from '../client/client.ts'
import { nodeTransport } from '../client/node-transport.ts'
import { vigieHome } from '../settings/home.ts'
import { UsageError } from './output.ts'

/** Whatever has taken the port since a crash may never answer. */
const ANSWER_WITHIN_MS = 5000

export interface Address {
  url: string
  token: string
}

/** Set inside a task's session, or by a person who connects from elsewhere. The CLI then uses no other token. */
export function sessionAddress(): Address | null {
  const { VIGIE_URL: url, VIGIE_TOKEN: token } = process.env
  return url && token ? { url: url.replace(/\/+$/, ''), token } : null
}

function writtenAddress(): Address | null {
  try {
    return JSON.parse(readFileSync(join(vigieHome(process.env), 'server.json'), 'utf8'))
  } catch {
    return null
  }
}

export function clientFor(address: Address, headers: Record<string, string> = {}): Call {
  return createClient({ ...address, headers, transport: nodeTransport })
}

/** The address of this home's server, if it is up. The file outlives a crash, so it is not taken on trust. */
export async function runningServer(): Promise<Address | null> {
  const address = writtenAddress()
  if (!address) return null
  const transport: Transport = (request) => nodeTransport(request, AbortSignal.timeout(ANSWER_WITHIN_MS))
  const workspace = await createClient({ ...address, transport })('GET /api/workspace').catch(() => null)
  return workspace?.person ? address : null
}

export function connect(): Call {
  const address = sessionAddress() ?? writtenAddress()
  if (!address) throw new UsageError('unreachable', 'Vigie is not running; start it with `vigie`.')
  return clientFor(address)
}

export function linkTo({ url, token }: Address): string {
  return `${url}/?token=${token}`
}

export function refuseInsideSession(command: string): void {
  if (sessionAddress())
    throw new UsageError(
      'forbidden_for_task',
      `Inside a task’s session, \`${command}\` is not available; see \`vigie report --help\`.`,
    )
}

/** For the commands that a new user types first. */
export async function connectOrStart(): Promise<Call> {
  return clientFor(sessionAddress() ?? (await (await import('./background.ts')).ensureServer()))
}
