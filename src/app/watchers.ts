import type { Policy } from '../rules/policy.ts'
import { goalWatcher } from './goals/watcher.ts'
import { joinWatcher } from './manager/background/joins.ts'
import { presenceWatcher } from './manager/background/presence.ts'
import { pushWhenNeeded } from './notices/pushes.ts'
import { tokenWatcher } from './stats/token-watcher.ts'
import type { ChangedTask, ChangedUnit, Transaction } from './transaction.ts'
import { queueWatcher } from './waves/watcher.ts'

/** Draws what one unit's change means for others, in the same commit. It sees every change, so it must be cheap. */
export interface Watcher {
  task?(transaction: Transaction, changed: ChangedTask): Promise<void>
  unit?(transaction: Transaction, changed: ChangedUnit): Promise<void>
  /** The manager was turned on or off, paused or resumed. The policy already says so. */
  manager?(transaction: Transaction, changed: Record<'before' | 'after', Policy['manager']>): Promise<void>
}

export const watchers: Watcher[] = [
  queueWatcher,
  pushWhenNeeded,
  tokenWatcher,
  joinWatcher,
  presenceWatcher,
  goalWatcher,
]
