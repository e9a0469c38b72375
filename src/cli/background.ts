import { spawn } from 'node:child_process'
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { Refusal } from '../rules/refusal.ts'
import { vigieHome } from '../settings/home.ts'
import { type Address, runningServer } from './connection.ts'
import { programs } from './installation.ts'
import { UsageError } from './output.ts'

const LOOK_MS = 50
const START_WITHIN_MS = 60_000
/** Another `vigie` may have won the race to start the server. */
const RIVAL_WITHIN_MS = 5000

function openErrorFile(home: string): number {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
    return openSync(join(home, 'server.err'), 'w', 0o600)
  } catch (error) {
    throw new Refusal('conflict', 'home_unusable', { home, error: error instanceof Error ? error.message : '' })
  }
}

/** Starts the server in the background unless it is up. If it cannot start, its own sentence is passed on. */
export async function ensureServer(): Promise<Address> {
  const running = await runningServer()
  if (running) return running
  const home = vigieHome(process.env)
  const errors = openErrorFile(home)
  const [node = '', ...cli] = programs.cli
  const env = { ...process.env, VIGIE_HOME: home }
  const server = spawn(node, [...cli, 'serve'], { cwd: home, env, detached: true, stdio: ['ignore', 'ignore', errors] })
  server.unref()
  closeSync(errors)

  const complaint = (): string => readFileSync(join(home, 'server.err'), 'utf8').trim()
  for (const startedAt = Date.now(); Date.now() - startedAt < START_WITHIN_MS; await setTimeout(LOOK_MS)) {
    const hasRival = complaint().startsWith('Another Vigie') && Date.now() - startedAt < RIVAL_WITHIN_MS
    if ((server.exitCode !== null || server.signalCode !== null) && !hasRival) break
    const address = await runningServer()
    if (address) return address
  }
  throw new UsageError('server_not_started', complaint() || 'The server did not start; run `vigie serve` to see why.')
}
