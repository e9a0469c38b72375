import { addTaskTokens } from '../../store/token-counts.ts'
import { dayOf } from '../manager/turn-records.ts'
import type { Watcher } from '../watchers.ts'

/** Tokens that come with an adopted session, or with a task that is absorbed, were not spent today. */
export const tokenWatcher: Watcher = {
  async task({ writing }, { before, after, change }) {
    if (!before || after.tokens <= before.tokens || after.absorbed.length > before.absorbed.length) return
    await addTaskTokens(writing.db, dayOf(change.now), after.id, after.tokens - before.tokens)
  },
}
