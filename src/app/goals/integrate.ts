import { advanceBase, findBaseCheckout } from '../../forge/local/advance-base.ts'
import { exists } from '../../host/files.ts'
import { branchHead, findCommit, isAncestor } from '../../host/refs.ts'
import { discardWorktree } from '../../host/worktrees.ts'
import { SERVER } from '../../rules/actor.ts'
import { headRead } from '../../rules/certificates/certification.ts'
import { branchBlocked, branchFreed, branchMoved, resultVerified } from '../../rules/goals/branch.ts'
import type { Goal } from '../../rules/goals/goal.ts'
import { awaitsIntegration, integrationFailed, taskIntegrated } from '../../rules/goals/integration.ts'
import type { GoalTask } from '../../rules/goals/membership.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Task } from '../../rules/tasks/task.ts'
import type { App } from '../app.ts'
import { changeTask, decide } from '../decide.ts'
import { nullIfRefused } from '../hosting.ts'
import { copyBranch } from '../nodes/branches.ts'
import { applyToTask, taskIn } from '../transaction.ts'
import { applyToGoal, changeGoal, ensureBranch, goalTasks, readGoal } from './goals.ts'
import { mergedResult, scratchOf } from './merged-result.ts'

async function taskHead({ root }: Goal, { workplace }: Task): Promise<string | null> {
  return workplace.branch && workplace.state !== 'planned' ? branchHead(root, workplace.branch) : null
}

function recordMove(app: App, goal: Goal, id: string, commit: string, head: string): Promise<void> {
  return decide(app, async (transaction) => {
    const task = await taskIn(transaction, id)
    await applyToGoal(transaction, goal.id, (change) => branchMoved(change, head, { title: task.title, commit }))
    await applyToTask(transaction, task, SERVER, (change) => taskIntegrated(change, commit))
  })
}

/** The branch moves only from the head that was verified with, and only while the task and the goal still want it. */
async function moveBranch(app: App, goal: Goal, verified: NonNullable<Goal['verified']>): Promise<void> {
  const { task: id, commit, from, result } = verified
  const mayMove = await decide(app, async (transaction) => {
    if (!awaitsIntegration(await taskIn(transaction, id), commit)) return false
    return applyToGoal(transaction, goal.id, (change) => resultVerified(change, verified))
  })
  if (!mayMove) return
  const address = { repoPath: goal.root, branch: id, base: goal.branch }
  const hasStayed = async (): Promise<boolean> => (await branchHead(goal.root, goal.branch)) === from
  try {
    if (!(await hasStayed())) return
    await advanceBase(
      address,
      await findBaseCheckout(address),
      { ref: `refs/heads/${goal.branch}`, commit: from },
      result,
    )
  } catch (error) {
    // If somebody moved it meanwhile, the work is merged and verified again on top of theirs.
    if (await hasStayed()) throw error
  }
}

async function integrateTask(app: App, goal: Goal, task: GoalTask, from: string): Promise<void> {
  const { root, branch, state } = task.workplace
  if (root && branch && state !== 'planned') await copyBranch(app, goal, { host: task.host, root, branch })
  const head = await taskHead(goal, task)
  const commit = task.certificate?.verified ? task.certificate.commit : head
  if (head && head !== commit) {
    return changeTask(app, task.id, (change) => {
      if (!awaitsIntegration(change.unit, commit)) return
      change.unit.head = commit
      headRead(change, head, false)
    })
  }
  if (!commit || (await isAncestor(goal.root, commit, from))) {
    const own = task.certificate?.verified || commit !== task.workplace.baseCommit ? commit : null
    return changeTask(app, task.id, (change) => taskIntegrated(change, own))
  }
  const known = goal.verified
  const isVerified = known?.commit === commit && known.from === from && (await findCommit(goal.root, known.result))
  const merged = isVerified ? known : await mergedResult(app, goal, task, { from, commit })
  if ('why' in merged) return changeTask(app, task.id, (change) => integrationFailed(change, commit, merged.why))
  await moveBranch(app, goal, { task: task.id, commit, from, result: merged.result })
}

/** A move is recorded from what git shows, so one that a crash cut short is recorded once, like any other. */
async function hasMoved({ root, branch, verified }: Goal): Promise<boolean> {
  const head = verified && (await findCommit(root, verified.result)) && (await branchHead(root, branch))
  return Boolean(verified && head && (await isAncestor(root, verified.result, head)))
}

function certifiedAt({ certificate, accepted }: Task): number {
  return certificate?.at ?? accepted?.at ?? 0
}

/** Agents on other nodes may have to merge it. A node that misses it gets it at the next move or launch. */
async function spreadBranch(app: App, goal: Goal): Promise<void> {
  const far = (await goalTasks(app.store.db, goal.id)).filter(({ host, ending }) => host !== goal.host && !ending)
  for (const [host, root] of new Map(far.map(({ host, workplace }) => [host, workplace.root])))
    if (root) await copyBranch(app, { host, root }, goal).catch(nullIfRefused)
}

/** Returns false when there is nothing more to do. */
async function step(app: App, id: string): Promise<boolean> {
  const goal = await readGoal(app, id)
  if (goal.verified && (await hasMoved(goal))) {
    if (app.cluster) await spreadBranch(app, goal)
    await recordMove(app, goal, goal.verified.task, goal.verified.commit, goal.verified.result)
    return true
  }
  if (goal.ending) return false
  const from = await ensureBranch(goal)
  const waiting = (await goalTasks(app.store.db, id)).filter((task) => task.goal.integrating)
  // One whose host is silent must not hold up the others.
  const isAway = ({ hostSilentSince }: Task): number => +(hostSilentSince !== null)
  const [next] = waiting.sort((one, other) => isAway(one) - isAway(other) || certifiedAt(one) - certifiedAt(other))
  if (next) await integrateTask(app, goal, next, from)
  else await changeGoal(app, id, branchFreed)
  return next !== undefined
}

/** Integrates the goal's certified tasks one at a time, in the order of their certificates. A pause holds none. */
export async function integrate(app: App, id: string): Promise<void> {
  try {
    const scratch = scratchOf(app, await readGoal(app, id))
    if (await exists(scratch.path)) await discardWorktree(scratch)
    while (await step(app, id)) app.closing.throwIfAborted()
  } catch (error) {
    if (!(error instanceof Refusal) || error.kind === 'unavailable' || app.closing.aborted) throw error
    await changeGoal(app, id, (change) => branchBlocked(change, error.text))
  }
}
