import { dueUnits } from '../store/other-units.ts'
import { dueTaskIds, nextDeadlineAt } from '../store/task-queries.ts'
import { type App, inBackground } from './app.ts'
import { changeTask, changeUnit } from './decide.ts'
import { unitKindNamed } from './units/kinds.ts'

const DUE_AT_ONCE = 200
const AFTER_FAILURE_MS = 5000
/** Deadlines that follow each other closely, as when many sessions fall silent together, then share a commit. */
const REST_MS = 250

/** One timer for the whole workspace, set to the earliest deadline of any unit. */
export function keepDeadlines(app: App): void {
  let armed: { at: number; cancel: () => void } | null = null

  function arm(at: number): void {
    if (app.closing.aborted || (armed && armed.at <= at)) return
    armed?.cancel()
    armed = { at, cancel: app.clock.ringAt(at, () => inBackground(app, 'settling deadlines', ring())) }
  }

  async function ring(): Promise<void> {
    armed = null
    try {
      const due = await dueTaskIds(app.store.db, app.host, app.clock.now(), DUE_AT_ONCE)
      await Promise.all(due.map((id) => changeTask(app, id, () => undefined)))
      const others = await dueUnits(app.store.db, app.clock.now(), DUE_AT_ONCE)
      await Promise.all(others.map(({ id, kind }) => changeUnit(app, unitKindNamed(kind), id, () => undefined)))
      const next = await nextDeadlineAt(app.store.db, app.host)
      const hasBacklog = Math.max(due.length, others.length) === DUE_AT_ONCE
      const restsUntil = due.length > 0 && !hasBacklog ? app.clock.now() + REST_MS : 0
      if (next !== null) arm(Math.max(next, restsUntil))
    } catch (error) {
      arm(app.clock.now() + AFTER_FAILURE_MS)
      throw error
    }
  }

  app.events.on('deadline', arm)
  app.closing.addEventListener('abort', () => armed?.cancel())
  arm(app.clock.now())
}
