import { once } from 'node:events'
import { readFile, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer, isIPv6, type Server } from 'node:net'
import { join } from 'node:path'
import { unlessMissing } from '../host/files.ts'
import { Refusal } from '../rules/refusal.ts'

const DEFAULT_PORT = 7421
const EVERY_ADDRESS = ['0.0.0.0', '::']

async function tryPort(server: Server, host: string, port: number): Promise<boolean> {
  try {
    await once(server.listen(port, host), 'listening')
    return true
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? String(error.code) : String(error)
    if (code === 'EADDRINUSE') return false
    throw new Refusal('invalid', 'cannot_listen', { address: `${host}:${port}`, error: code })
  }
}

async function keptPort(home: string): Promise<number | undefined> {
  return Number(await unlessMissing(readFile(join(home, 'port'), 'utf8'))) || undefined
}

/** Only the default port is given up for another when it is busy, since nobody counts on it yet. */
async function bind(server: Server, host: string, asked: number | undefined, kept: number | undefined): Promise<void> {
  const wanted = asked || kept || (asked ?? DEFAULT_PORT)
  if (await tryPort(server, host, wanted)) return
  if (asked || kept)
    throw new Refusal('conflict', wanted === kept ? 'port_kept_busy' : 'port_busy', { port: String(wanted) })
  await tryPort(server, host, 0)
}

/** Refuses as `listen` would, and keeps nothing. */
export async function requireFreePort(home: string, host: string, asked: number | undefined): Promise<void> {
  const server = createServer((connection) => connection.destroy())
  await bind(server, host, asked || 0, await keptPort(home))
  await once(server.close(), 'close')
}

/** Agents' addresses are fixed at their launch, so a home keeps its port unless it is given another. Returns the URL. */
export async function listen(server: Server, home: string, host: string, asked: number | undefined): Promise<string> {
  const kept = await keptPort(home)
  await bind(server, host, asked, kept)
  const { port } = server.address() as AddressInfo
  if (port !== kept) await writeFile(join(home, 'port'), `${port}\n`, { flush: true })
  const name = EVERY_ADDRESS.includes(host) ? '127.0.0.1' : host
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`
}
