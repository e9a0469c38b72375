import { setTimeout } from 'node:timers/promises'

const GIVE_UP_AFTER_MS = 300_000

export async function until(what, look) {
  for (const giveUpAt = Date.now() + GIVE_UP_AFTER_MS; Date.now() < giveUpAt; await setTimeout(500)) {
    const found = await look()
    if (found) return found
  }
  throw new Error(`Gave up waiting for ${what}.`)
}
