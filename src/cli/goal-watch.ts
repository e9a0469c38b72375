import { setTimeout } from 'node:timers/promises'
import type { WorkLogEntryView } from '../app/api.ts'
import { ApiError, type Call } from '../client/client.ts'
import { connect } from './connection.ts'
import { workLogLines } from './goal-format.ts'
import { asJson, type JsonOption, print, warn } from './output.ts'

const LOOK_MS = 1000

/** The entries after that one, oldest first. */
export async function workLogSince(call: Call, id: string, number: number): Promise<WorkLogEntryView[]> {
  const entries: WorkLogEntryView[] = []
  let after: string | undefined
  do {
    const page = await call('GET /api/goals/{id}/log', { id, limit: number > 0 ? 20 : 1000, after })
    const unseen = page.items.filter((entry) => entry.number > number)
    entries.push(...unseen)
    after = unseen.length === page.items.length ? (page.next ?? undefined) : undefined
  } while (after)
  return entries.reverse()
}

/** Prints the work log as it grows, and lets each waiting task start, until the goal ends. It outlasts a restart. */
export async function watchGoal(id: string, { json }: JsonOption): Promise<void> {
  const call = connect()
  let seen = 0
  let isReached = false
  for (let looks = 0; ; looks++) {
    try {
      const goal = await call('GET /api/goals/{id}', { id })
      isReached = true
      if (goal.execution === 'active' && goal.counts.held > 0) await call('POST /api/goals/{id}/run', { id })
      for (const entry of await workLogSince(call, id, seen)) {
        seen = entry.number
        if (json) print(asJson(entry))
        else if (!entry.patrol) print(...workLogLines(entry))
      }
      if (goal.endedAt !== null) return
    } catch (error) {
      // A conflict means that it was paused or ended a moment ago.
      if (looks === 0 || !(error instanceof ApiError) || ![0, 409].includes(error.status)) throw error
      if (isReached && error.status === 0) warn('Vigie is not running; waiting for it.')
      isReached = false
    }
    await setTimeout(LOOK_MS)
  }
}
