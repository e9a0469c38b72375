import type { Logger } from 'pino'
import type { App } from '../../../src/app/app.ts'
import type { Clock } from '../../../src/app/clock.ts'
import { type OpenApp, openApp } from '../../../src/app/open-app.ts'
import { Refusal } from '../../../src/rules/refusal.ts'
import { followSpool } from '../../../src/server/spool.ts'
import { parseSettings, type Settings } from '../../../src/settings/workspace-settings.ts'
import type { Climate, Fault } from '../world/climate.ts'
import { HOUR, MINUTE, SECOND } from '../world/timeline.ts'
import type { Work } from '../world/work.ts'
import type { World } from '../world/world.ts'
import { Crashed } from './current.ts'

export const HOME = '/home'

/** `down`: nothing was listening. `cut`: the server died with the request in hand, and may have acted on it. */
export type Reply<Result> = { is: 'ok'; result: Result } | { is: 'refused'; code: string } | { is: 'down' | 'cut' }

function settingsFor({ sweepEveryMs, cleanUpAfterMs, maxRunning, hasManager }: Climate): Settings {
  const timings = { sweepEvery: `${sweepEveryMs / SECOND}s`, cleanUpAfter: `${cleanUpAfterMs / HOUR}h`, prsEvery: '1d' }
  const manager = hasManager ? { agent: 'claude' } : {}
  const agents = { plain: { command: ['plain'] } }
  return parseSettings(JSON.stringify({ maxRunning, timings, manager, agents }), 'config.yaml')
}

/** The build makes these globals simulated ones. Unlike the system's clock, it never rings early. */
const clock: Clock = {
  now: () => Date.now(),
  ringAt(time, ring) {
    const timer = setTimeout(ring, time - Date.now())
    return () => clearTimeout(timer)
  },
}

/** Vigie's process: the real app, started as `vigie serve` starts it, and killed without notice. */
export class Server {
  hasPower = false
  /** Null while it is down or starting. */
  readyAt: number | null = null
  /** What dies with the process: its timers, and the requests that it has in hand. */
  readonly onCrash = new Set<() => void>()
  opened: OpenApp | null = null
  private starting: Promise<void> = Promise.resolve()
  private unwinding: Promise<unknown> = Promise.resolve()
  private settings: Settings | undefined
  private readonly world: World

  constructor(world: World) {
    this.world = world
  }

  /** Any error but a refusal or the crash itself is a fault of the product's. */
  blame(error: unknown, what: string): void {
    if (!this.hasPower || error instanceof Crashed) return
    this.world.fail('errors', '', `${what}: ${error instanceof Error ? error.stack : String(error)}`)
  }

  async boot(): Promise<void> {
    // The remains of the last process share this one's modules, and must have let go of their locks.
    await this.unwinding
    if (this.world.isOver) return
    this.hasPower = true
    this.starting = this.start().catch((error: unknown) => this.blame(error, 'starting'))
    await this.starting
  }

  private async start(): Promise<void> {
    const { world } = this
    const ignore = (): void => undefined
    const error = ({ err }: { err: unknown }, what: string): void => this.blame(err, what)
    const warn = (entry: { err: unknown }, what: string): unknown => entry.err instanceof Refusal || error(entry, what)
    this.settings ??= settingsFor(world.climate)
    const opened = await openApp({
      home: HOME,
      url: 'http://vigie.invalid',
      env: { USER: 'owner' },
      settings: this.settings,
      clock,
      log: { error, warn, info: ignore, debug: ignore } as unknown as Logger,
      programs: { cli: [], hook: [] },
    })
    this.opened = opened
    world.database.watch()
    await opened.start(() => followSpool(opened.app))
    this.requirePower()
    this.readyAt = world.time.now
    world.trace.note('server: started')
  }

  /** From here on it reaches nothing. Closing the app only lets its promises unwind. */
  kill(): void {
    Object.assign(this, { hasPower: false, readyAt: null })
    this.world.database.recover()
    this.world.disk.watches.clear()
    for (const end of [...this.onCrash]) end()
    this.onCrash.clear()
    this.unwinding = Promise.allSettled([this.starting, Promise.resolve(this.opened).then((opened) => opened?.close())])
    this.opened = null
  }

  crash(): void {
    const { world } = this
    if (!this.hasPower) return
    this.kill()
    const downForMs = world.random.duration(SECOND, 20 * MINUTE)
    if (world.strikes('machine rebooted'))
      world.time.after(world.random.between(0, downForMs), () => {
        for (const { agent } of world.works.values()) agent?.vanish('agent: lost in a reboot')
      })
    world.time.after(downForMs, () => void this.boot())
  }

  stayDownUntil(time: number): void {
    if (!this.hasPower) return
    this.world.trace.note('fault: server down all night')
    this.kill()
    this.world.time.after(time - this.world.time.now, () => void this.boot())
  }

  requirePower(): void {
    if (!this.hasPower) throw new Crashed()
  }

  mayCrash(fault: Fault, work?: Work): void {
    if (this.world.strikes(fault, work)) this.crash()
    this.requirePower()
  }

  /** A wait of the server's own, which a crash cuts short. */
  wait(delayMs: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      this.requirePower()
      signal?.throwIfAborted()
      const end = (settle: () => void): void => {
        appointment.run = null
        this.onCrash.delete(crashed)
        signal?.removeEventListener('abort', aborted)
        settle()
      }
      const crashed = (): void => end(() => reject(new Crashed()))
      const aborted = (): void => end(() => reject(signal?.reason))
      const appointment = this.world.time.after(delayMs, () => end(resolve))
      this.onCrash.add(crashed)
      signal?.addEventListener('abort', aborted)
    })
  }

  /** A reading of the world, which may be out of date by the time the server has it. */
  async look<Result>(read: () => Result): Promise<Result> {
    this.requirePower()
    const result = read()
    await this.wait(this.world.random.between(1, 40))
    return result
  }

  /** A change to the world. The server may die just before it, or before it has recorded it. */
  act<Result>(work: Work, change: () => Result, lastsMs = this.world.random.between(1, 100)): Promise<Result> {
    return this.world.during(work, async () => {
      this.requirePower()
      this.world.meddle(work)
      await this.wait(lastsMs)
      this.mayCrash('crash before an act', work)
      const result = change()
      this.mayCrash('crash between an act and its record', work)
      await this.wait(this.world.random.between(1, 20))
      return result
    })
  }

  /** Requests that come during the start wait for its end, as they do on the real port. */
  request<Result>(handle: (app: App, opened: OpenApp) => Promise<Result>): Promise<Reply<Result>> {
    return new Promise((resolve) => {
      if (!this.hasPower) return resolve({ is: 'down' })
      const cut = (): void => resolve({ is: 'cut' })
      this.onCrash.add(cut)
      this.starting
        .then(() => (this.opened ? handle(this.opened.app, this.opened) : Promise.reject(new Crashed())))
        .then(
          (result) => resolve({ is: 'ok', result }),
          (error: unknown) =>
            error instanceof Refusal
              ? resolve({ is: 'refused', code: error.text.code })
              : this.blame(error, 'a request'),
        )
        .finally(() => this.onCrash.delete(cut))
    })
  }
}
