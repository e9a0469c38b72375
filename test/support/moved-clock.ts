import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { type Clock, systemClock } from '../../src/app/clock.ts'
import { type RunningServer, startServer } from '../../src/server/server.ts'
import { BUILT_CLI } from './sandbox.ts'
import type { Vigie } from './vigie.ts'

/** Real time, plus whatever has been skipped. */
function skippingClock() {
  const alarms = new Set<() => void>()
  let skippedMs = 0
  const clock: Clock = {
    now: () => Date.now() + skippedMs,
    ringAt(time, ring) {
      const cancelTimer = systemClock.ringAt(time - skippedMs, fire)
      function cancel() {
        cancelTimer()
        alarms.delete(fire)
      }
      function fire() {
        cancel()
        ring()
      }
      alarms.add(fire)
      return cancel
    },
  }
  function skip(durationMs: number) {
    skippedMs += durationMs
    for (const fire of [...alarms]) fire()
  }
  return { clock, skip }
}

function replaceEnv(env: NodeJS.ProcessEnv) {
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, env)
}

/** Moves the server into this process, under a clock that the test can skip, and with the sandbox's environment alone. */
export async function underMovedClock(vigie: Vigie) {
  const { clock, skip } = skippingClock()
  const built = (name: string) => join(dirname(BUILT_CLI), name)
  const programs = { cli: [process.execPath, BUILT_CLI], hook: [process.execPath, built('hook.js')] }
  const ownEnv = { ...process.env }
  let server: RunningServer | undefined

  async function start() {
    server = await startServer({ home: vigie.home, env: vigie.env, programs, pageFolder: built('web'), clock })
  }

  await vigie.kill('SIGTERM')
  replaceEnv(vigie.env)
  onTestFinished(async () => {
    await server?.close()
    replaceEnv(ownEnv)
  })
  await start()

  return {
    /** The running server's, which a restart replaces. */
    app: () => (server as RunningServer).app,
    now: clock.now,
    skip,
    async restart(downForMs = 0) {
      await server?.close()
      skip(downForMs)
      await start()
    },
  }
}
