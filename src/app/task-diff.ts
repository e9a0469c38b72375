import { readDiff } from '../host/diff.ts'
import { branchHead } from '../host/refs.ts'
import { Refusal } from '../rules/refusal.ts'
import type { Task } from '../rules/tasks/task.ts'
import type { DiffView } from './views/schemas.ts'

export async function diffOfTask(task: Task): Promise<DiffView> {
  const { root, branch, base, baseCommit } = task.workplace
  const head = root && branch ? ((await branchHead(root, branch)) ?? task.head) : null
  if (!root || !base || !baseCommit || !head) throw new Refusal('conflict', 'task_has_no_diff')
  return { head, ...(await readDiff({ root, base, baseCommit, head })) }
}
