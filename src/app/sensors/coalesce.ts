import { setTimeout } from 'node:timers/promises'
import { type App, inBackground } from '../app.ts'

/** Runs the work at once, then once more, after a rest, for all the calls that came meanwhile. */
export function coalesced(app: App, what: string, work: () => Promise<unknown>, restMs = 0): () => void {
  let state: 'resting' | 'running' | 'wanted_again' = 'resting'

  async function run(): Promise<void> {
    try {
      state = 'running'
      await work()
      if (restMs > 0) await setTimeout(restMs, undefined, { ref: false })
    } finally {
      const isWantedAgain = state === 'wanted_again'
      state = 'resting'
      if (isWantedAgain) trigger()
    }
  }

  function trigger(): void {
    if (state !== 'resting') state = 'wanted_again'
    else if (!app.closing.aborted) inBackground(app, what, run())
  }

  return trigger
}
