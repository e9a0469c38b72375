import { type RunningServer, startServer } from '../server/server.ts'
import { vigieHome } from '../settings/home.ts'
import { linkTo } from './connection.ts'
import { pageFolder, programs } from './installation.ts'
import { print } from './output.ts'

/** Whatever is cut short is stored, and runs again at the next start. */
const CLOSE_WITHIN_MS = 5000

/** From this call on, a signal no longer ends the process, so that it can tidy up first. */
export function untilSignalled(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve())
  })
}

export function untilAskedToStop({ app }: RunningServer, signalled = untilSignalled()): Promise<void> {
  process.on('unhandledRejection', (error) => app.log.error({ err: error }, 'unhandled rejection'))
  return Promise.race([signalled, new Promise<void>((resolve) => app.events.once('stop', resolve))])
}

export async function serve(options: { port?: number; host?: string }): Promise<void> {
  const server = await startServer({ ...options, home: vigieHome(process.env), env: process.env, programs, pageFolder })
  const stopped = untilAskedToStop(server)
  // The link holds the token, so it is shown to a person and kept out of any log.
  print(
    process.stdout.isTTY
      ? `Vigie is ready: ${linkTo(server)}`
      : `Vigie is ready at ${server.url}; \`vigie\` prints the link that signs you in.`,
  )
  await stopped
  setTimeout(() => process.exit(), CLOSE_WITHIN_MS).unref()
  await server.close()
  process.exit()
}
