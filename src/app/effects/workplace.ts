import { isFolder } from '../../host/files.ts'
import { describeCheckout, resolveBase } from '../../host/repository.ts'
import { runShell } from '../../host/shell.ts'
import { createWorktree, discardWorktree, restoreWorktree } from '../../host/worktrees.ts'
import type { Guard } from '../../rules/guard/acts.ts'
import { Refusal } from '../../rules/refusal.ts'
import { worktreeMissing } from '../../rules/tasks/launch.ts'
import type { Task, Workplace } from '../../rules/tasks/task.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { bringBranch } from '../goals/goals.ts'
import { startingCommit } from '../hosting.ts'
import { repoSettings } from '../repos.ts'
import { sharedCheckouts } from '../waves/places.ts'

export class SetupFailure extends Refusal {
  readonly output: string

  constructor(command: string, timedOut: boolean, output: string) {
    super('conflict', timedOut ? 'launch_setup_timed_out' : 'launch_setup_failed', { command })
    this.output = output
  }
}

export async function runSetup(app: App, root: string, path: string): Promise<void> {
  const { setup } = await repoSettings(root)
  if (setup === null) return
  const timeoutMs = app.settings.timings.commandTimeoutMs
  const result = await runShell(setup, { cwd: path, timeoutMs, env: app.env, signal: app.closing })
  if (!result.ok) throw new SetupFailure(setup, result.timedOut, result.output)
}

async function makeWorktree(
  app: App,
  worktree: { root: string; path: string; branch: string },
  parentBranch: string | null,
): Promise<Partial<Workplace>> {
  const { root, path } = worktree
  const { base, commit } = await (parentBranch ? resolveBase(root, parentBranch) : startingCommit(app, root))
  await createWorktree({ ...worktree, commit })
  try {
    await runSetup(app, root, path)
  } catch (error) {
    await discardWorktree(worktree)
    throw error
  }
  return { base, baseCommit: commit }
}

/** An adopted session's folder is used as it is. What is committed there from now on is the task's work. */
async function describeFound({ path, baseCommit }: Workplace): Promise<Partial<Workplace>> {
  if (!(await isFolder(path))) throw new Refusal('conflict', 'adopt_folder_gone', { path })
  const checkout = baseCommit === null ? await describeCheckout(path) : null
  if (!checkout?.branch) return {}
  const { base } = await resolveBase(checkout.root, (await repoSettings(checkout.root)).base)
  return { root: checkout.root, branch: checkout.branch, base, baseCommit: checkout.head }
}

/** Returns what it learnt. A worktree that an agent has used is never made again, only put back if it has gone. */
export async function prepareWorkplace(
  app: App,
  { id, workplace, parent, goal, repo }: Task,
): Promise<Partial<Workplace>> {
  const { kind, root, path, branch, state } = workplace
  if (kind === 'shared') return { sharing: await sharedCheckouts(app, repo) }
  if (kind === 'found' || !root || !branch) return describeFound(workplace)
  if (state === 'planned' && goal) await bringBranch(app, goal.id, { host: app.host, root })
  if (state === 'planned') return makeWorktree(app, { root, path, branch }, (parent || goal) && workplace.base)
  if (state === 'ready' && (await isFolder(path))) return {}
  // Until its setup has passed, the folder that comes back must not pass for a ready one.
  if (state === 'ready') await changeTask(app, id, worktreeMissing)
  await restoreWorktree({ root, path, branch })
  await runSetup(app, root, path)
  return {}
}

/** Read at each launch. The repository's own mode outranks the workspace's. */
export async function guardSettings(app: App, { root }: Workplace): Promise<Pick<Guard, 'mode' | 'own'>> {
  const settings = root ? await repoSettings(root) : null
  return { mode: settings?.guard ?? app.settings.guard, own: settings?.guarded ?? { merge: [], deploy: [] } }
}
