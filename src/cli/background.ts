import { spawn } from 'node:child_process'
import { once } from 'node:events'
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
const RIVAL_WITHIN_MS = 15_000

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
  const server = spawn(node, [...cli, 'serve'], { cwd: home, env, detached: true, stdio: ['ignore', 'pipe', errors] })
  server.unref()
  closeSync(errors)
  // Until it is ready or has given up: left starting behind a rival's, it would take over when that one is stopped.
  const signal = AbortSignal.timeout(START_WITHIN_MS)
  if (server.stdout) await once(server.stdout, 'readable', { signal }).catch(() => undefined)
  server.stdout?.destroy()

  const complaint = (): string => readFileSync(join(home, 'server.err'), 'utf8').trim()
  for (const startedAt = Date.now(); ; await setTimeout(LOOK_MS)) {
    const address = await runningServer()
    if (address) return address
    if (!complaint().startsWith('Another Vigie') || Date.now() - startedAt > RIVAL_WITHIN_MS) break
  }
  throw new UsageError('server_not_started', complaint() || 'The server did not start; run `vigie serve` to see why.')
}
