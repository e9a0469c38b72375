import { listPaths } from '../../host/files.ts'
import { commitTree, mergeTrees } from '../../host/merge-trees.ts'
import { isAncestor } from '../../host/refs.ts'
import { runShell } from '../../host/shell.ts'
import { createWorktree, discardWorktree } from '../../host/worktrees.ts'
import type { Goal } from '../../rules/goals/goal.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { type Text, text } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { runSetup, SetupFailure } from '../effects/workplace.ts'
import { worktreePath } from '../paths.ts'
import { repoSettings } from '../repos.ts'
import { whileGoal } from './goals.ts'

export function scratchOf({ home }: App, { id, root }: Goal): { root: string; path: string; branch: string } {
  return { root, path: worktreePath(home, `integrating-${id}`), branch: `vigie/integrating-${id}` }
}

/** Returns why the commit fails, if it does. It is checked out apart, so nothing left by a task can make it pass. */
async function failureOf(app: App, goal: Goal, commit: string): Promise<Text | null> {
  const { verify: command } = await repoSettings(goal.root)
  if (command === null) return null
  const scratch = scratchOf(app, goal)
  const { signal, release } = whileGoal(app, goal.id, ({ ending }) => ending === null)
  try {
    await discardWorktree(scratch)
    await createWorktree({ ...scratch, commit })
    await runSetup(app, goal.root, scratch.path)
    const timeoutMs = app.settings.timings.commandTimeoutMs
    const { ok, timedOut, output } = await runShell(command, { cwd: scratch.path, timeoutMs, env: app.env, signal })
    return ok ? null : text(timedOut ? 'integration_timed_out' : 'integration_verify_failed', { command, output })
  } catch (error) {
    if (!(error instanceof SetupFailure)) throw error
    return text('integration_setup_failed', { why: error.text, output: error.output })
  } finally {
    release()
    await discardWorktree(scratch)
    // A command cut by the server's own stop has not failed: it runs again at the next start.
    app.closing.throwIfAborted()
  }
}

/** What the goal's branch would become with that commit, once `verify` has passed on it. No branch moves. */
export async function mergedResult(
  app: App,
  goal: Goal,
  { title, workplace }: Task,
  { from, commit }: { from: string; commit: string },
): Promise<{ result: string } | { why: Text }> {
  const { root, branch } = goal
  const params = { commit: shortHash(commit), branch, head: shortHash(from) }
  let result = commit
  if (!(await isAncestor(root, from, commit))) {
    const merged = await mergeTrees(root, from, commit)
    if ('conflicts' in merged)
      return { why: text('integration_conflict', { ...params, paths: listPaths(merged.conflicts) }) }
    result = await commitTree(root, merged.tree, [from, commit], `Merge ${workplace.branch}: ${title}`)
  }
  const failure = await failureOf(app, goal, result)
  return failure ? { why: text('integration_failed', { ...params, failure }) } : { result }
}
