import { SERVER } from '../../../rules/actor.ts'
import { callForPatrol } from '../../../rules/following/patrol.ts'
import { handBackControl } from '../../../rules/tasks/control.ts'
import { taskIdsLabelled } from '../../../store/task-queries.ts'
import { UNENDED } from '../../repo-changes.ts'
import { applyToTask, taskIn } from '../../transaction.ts'
import type { Watcher } from '../../watchers.ts'
import { applyToPatrol } from './patrol-unit.ts'

/** Nothing goes on waiting for a manager that has left, and one that is back is told what it missed. */
export const presenceWatcher: Watcher = {
  async manager(transaction, { after }) {
    for (const id of await taskIdsLabelled(transaction.writing.db, UNENDED)) {
      const task = await taskIn(transaction, id)
      if (after === 'off' && task.control === 'manager') await applyToTask(transaction, task, SERVER, handBackControl)
      else if (task.following.events.length > 0) await applyToTask(transaction, task, SERVER, () => undefined)
    }
    if (after === 'on') await applyToPatrol(transaction, callForPatrol)
  },
}
