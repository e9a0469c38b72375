import { renameSync, writeFileSync } from 'node:fs'
import { mkdir, realpath, rm } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'
import { destination, pino } from 'pino'
import type { App } from '../app/app.ts'
import { type Clock, systemClock } from '../app/clock.ts'
import { type AppOptions, openApp } from '../app/open-app.ts'
import { personToken } from '../app/tokens.ts'
import { requireHostPrograms } from '../host/programs.ts'
import { loadSettings } from '../settings/workspace-settings.ts'
import type { Person } from '../store/people.ts'
import { lockHome } from '../store/sqlite.ts'
import { asHomeProblem, requireUsableHome } from './home.ts'
import { listen } from './listen.ts'
import { createRoutes } from './routes.ts'
import { followSpool } from './spool.ts'
import { handleUpgrade } from './upgrade.ts'

/** Longer than an agent's pauses between hooks, so that it never writes to a connection that is just closing. */
const KEEP_ALIVE_MS = 10 * 60_000

export interface ServerOptions {
  home: string
  env: NodeJS.ProcessEnv
  port?: number | undefined
  host?: string | undefined
  programs: AppOptions['programs']
  pageFolder: string
  clock?: Clock
}

export interface RunningServer {
  app: App
  url: string
  token: string
  close(): Promise<void>
}

async function open(options: ServerOptions, undo: (() => unknown)[]): Promise<Omit<RunningServer, 'close'>> {
  await requireHostPrograms()
  await requireUsableHome(options.home)
  const settings = await loadSettings(options.home)
  await mkdir(options.home, { recursive: true, mode: 0o700 })
  const home = await realpath(options.home)
  undo.push(lockHome(home))

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS })
  // Requests that come during the start wait, so that none overtakes a report spooled before it.
  const early: Parameters<ReturnType<typeof getRequestListener>>[] = []
  server.on('request', (request, response) => early.push([request, response]))
  const url = await listen(server, home, options.host ?? settings.host, options.port ?? settings.port)
  const hangUp = (): void => server.close().closeAllConnections()
  undo.push(hangUp)

  const logFile = destination({ dest: join(home, 'vigie.log'), sync: true, mode: 0o600 }).on('error', () => undefined)
  const log = pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime }, logFile)
  const { app, owner, start, close } = await openApp({
    ...options,
    home,
    url,
    settings,
    log,
    clock: options.clock ?? systemClock,
  })
  undo.push(close, hangUp)
  await start(() => followSpool(app))

  const respond = getRequestListener(createRoutes(app, options.pageFolder).fetch)
  server.removeAllListeners('request').on('request', respond)
  server.on('upgrade', (request, stream, head) => void handleUpgrade(app, request, stream, head))
  for (const waiting of early.splice(0)) void respond(...waiting)

  const token = personToken(app, owner)
  const addressFile = join(home, 'server.json')
  const writeAddress = (person: Person): void => {
    writeFileSync(`${addressFile}.new`, `${JSON.stringify({ url, token: personToken(app, person) })}\n`, {
      mode: 0o600,
    })
    renameSync(`${addressFile}.new`, addressFile)
  }
  writeAddress(owner)
  app.events.on('rights', (person) => person.id === owner.id && writeAddress(person))
  undo.push(() => rm(addressFile, { force: true }))
  log.info({ url }, 'ready')
  return { app, url, token }
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const undo: (() => unknown)[] = []
  const close = async (): Promise<void> => {
    for (let step = undo.pop(); step; step = undo.pop()) await step()
  }
  try {
    return { ...(await open(options, undo)), close }
  } catch (error) {
    await close()
    throw asHomeProblem(options.home, error)
  }
}
