import type { PrAddress } from '../../forge/forge.ts'
import { type BranchReading, readBranch } from '../../host/branches.ts'
import { branchHead } from '../../host/refs.ts'
import { serialByKey } from '../../host/serial.ts'
import { checkpointCommitRead } from '../../rules/amendments/checkpoints.ts'
import { headRead } from '../../rules/certificates/certification.ts'
import { isUnmerged, type Pr } from '../../rules/prs/pr.ts'
import { prRead } from '../../rules/prs/prs.ts'
import { isBranchFollowed, type Task } from '../../rules/tasks/task.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { nullIfRefused } from '../hosting.ts'
import { lookOnHost } from '../nodes/calls.ts'
import { readTask } from '../read-task.ts'
import { repoNamed } from '../repos.ts'

const inTurn = serialByKey()

export async function addressOf(app: App, task: Task, { repo, branch, base }: Pr): Promise<PrAddress> {
  const ownRoot = repo === (task.repo ?? '') ? task.workplace.root : null
  return { repoPath: ownRoot ?? (await repoNamed(app, repo)).path, branch, base }
}

/** Null for a task that works outside git, or has no branch yet. */
export async function readTaskBranch({ workplace }: Task): Promise<BranchReading | null> {
  const { root, path, branch, base, baseCommit } = workplace
  return root && branch && base && baseCommit ? readBranch({ root, worktree: path, branch, base, baseCommit }) : null
}

/** With all its open PRs on a hosted forge, it is the forge that tells of a merge, and the base is of no interest. */
export function isLeftToForge({ prs }: Task): boolean {
  const unmerged = prs.filter(isUnmerged)
  return unmerged.length > 0 && unmerged.every(({ hosted }) => hosted)
}

async function readHead(task: Task): Promise<Pick<BranchReading, 'head' | 'merged'> | null> {
  if (!isLeftToForge(task)) return readTaskBranch(task)
  const { root, branch } = task.workplace
  const head = root && branch ? await branchHead(root, branch) : null
  return head ? { head, merged: false } : null
}

/** Reads the task's local PRs and its branch's head. What cannot be read keeps its last known state, and gives false. */
export const lookAtBranch = lookOnHost('lookAtBranch', (app, id: string): Promise<boolean> => {
  return inTurn(id, async () => {
    const task = await readTask(app, id)
    if (!isBranchFollowed(task) || task.certifying) return false
    const readings = await Promise.all(
      task.prs
        .filter((pr) => isUnmerged(pr) && !pr.hosted)
        .map(async (pr) => ({
          pr,
          reading: await addressOf(app, task, pr)
            .then((address) => app.forge.read(address, pr.head))
            .catch(nullIfRefused),
        })),
    )
    const branch = await readHead(task).catch(nullIfRefused)
    return changeTask(app, id, (change) => {
      // A certification or a merge that began meanwhile knows better, and asks for another look when it ends.
      if (change.unit.round !== task.round || change.unit.prs.some(({ merging }) => merging)) return false
      for (const { pr, reading } of readings) if (reading) prRead(change, pr.id, reading)
      if (branch) headRead(change, branch.head, branch.merged)
      return branch !== null && readings.every(({ reading }) => reading)
    })
  })
})

export async function readCheckpointCommit(app: App, id: string): Promise<void> {
  const { root, branch } = (await readTask(app, id)).workplace
  const commit = root && branch ? await branchHead(root, branch).catch(nullIfRefused) : null
  if (commit) await changeTask(app, id, (change) => checkpointCommitRead(change, commit))
}
