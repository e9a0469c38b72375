import { once } from 'node:events'
import { readFile, writeFile } from 'node:fs/promises'
import type { Server } from 'node:http'
import { isIPv6 } from 'node:net'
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

/** Agents' addresses are fixed at their launch, so a home keeps its port unless it is given another. Returns the URL. */
export async function listen(server: Server, home: string, host: string, asked: number | undefined): Promise<string> {
  const portFile = join(home, 'port')
  const kept = Number(await unlessMissing(readFile(portFile, 'utf8'))) || undefined
  const wanted = asked || kept || (asked ?? DEFAULT_PORT)
  if (!(await tryPort(server, host, wanted))) {
    if (asked || kept)
      throw new Refusal('conflict', wanted === kept ? 'port_kept_busy' : 'port_busy', { port: String(wanted) })
    await tryPort(server, host, 0)
  }
  const address = server.address()
  const port = typeof address === 'object' && address ? address.port : wanted
  if (port !== kept) await writeFile(portFile, `${port}\n`, { flush: true })
  const name = EVERY_ADDRESS.includes(host) ? '127.0.0.1' : host
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`
}
