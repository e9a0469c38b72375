import { readDiff } from '../../host/diff.ts'
import { branchHead } from '../../host/refs.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { App } from '../app.ts'
import { hostOfTask, onHost } from '../nodes/calls.ts'
import { readTask } from '../read-task.ts'
import type { DiffView } from '../views/completion-schemas.ts'

async function readTaskDiff(app: App, id: string): Promise<DiffView> {
  const task = await readTask(app, id)
  const { root, branch, base, baseCommit } = task.workplace
  const head = root && branch ? ((await branchHead(root, branch)) ?? task.head) : null
  if (!root || !base || !baseCommit || !head) throw new Refusal('conflict', 'task_has_no_diff')
  return { head, ...(await readDiff({ root, base, baseCommit, head })) }
}

export const diffOfTask = onHost('diffOfTask', readTaskDiff, hostOfTask)
