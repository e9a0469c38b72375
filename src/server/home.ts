import { access, constants } from 'node:fs/promises'
import { dirname } from 'node:path'
import { outageOf } from '../rules/outage.ts'
import { Refusal } from '../rules/refusal.ts'

/** A home that cannot be made, read or written is the person's to mend, not a fault. */
export function asHomeProblem(home: string, error: unknown): unknown {
  const outage = outageOf(error, home)
  if (outage) return new Refusal('unavailable', outage.text.code, outage.text.params)
  const isOutside = error instanceof Error && ('syscall' in error || /database|disk|sqlite/i.test(error.message))
  return isOutside && !(error instanceof Refusal)
    ? new Refusal('conflict', 'home_unusable', { home, error: error.message })
    : error
}

/** Changes nothing. A home that does not exist yet is as usable as the nearest folder above it that does. */
export async function requireUsableHome(home: string, folder = home): Promise<void> {
  // With the final slash, a file is refused too.
  await access(`${folder}/`, constants.R_OK | constants.W_OK | constants.X_OK).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return requireUsableHome(home, dirname(folder))
    throw asHomeProblem(home, error)
  })
}
