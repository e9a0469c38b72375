import { join } from 'node:path'
import { canonicalPath } from '../../host/files.ts'
import { headCommit } from '../../host/refs.ts'
import { runShell } from '../../host/shell.ts'
import { isWorthVerifying } from '../../rules/certificates/certifier.ts'
import type { BranchEvidence, Evidence, SubtaskEvidence } from '../../rules/certificates/check.ts'
import { subtaskState } from '../../rules/tasks/subtasks.ts'
import type { Task } from '../../rules/tasks/task.ts'
import type { App } from '../app.ts'
import { checkFile } from '../delivered-files.ts'
import { readTask } from '../read-task.ts'
import { readTaskBranch } from '../sensors/branches.ts'
import { descendantsOf } from '../tasks/family.ts'
import { ticketEvidence } from '../waves/evidence.ts'

async function branchEvidence(task: Task): Promise<BranchEvidence | null> {
  const branch = await readTaskBranch(task)
  if (!branch) return null
  const worktree = await canonicalPath(task.workplace.path)
  const delivered = new Set(task.files.map(({ source }) => source))
  return { ...branch, dirty: branch.dirty.filter((path) => !delivered.has(join(worktree, path))) }
}

/** However deep it lies, a subtask's commits have to have reached the root's branch. One that has ended is history. */
async function subtaskEvidence(root: Task, subtask: Task): Promise<SubtaskEvidence> {
  const { id, title, workplace } = subtask
  const state = subtaskState(subtask)
  const isJudged = state === 'finished' && workplace.state === 'ready'
  const branch = isJudged
    ? await branchEvidence({ ...subtask, workplace: { ...workplace, base: root.workplace.branch } })
    : null
  const found = { unmerged: Boolean(branch?.commits.length), dirty: Boolean(branch?.dirty.length) }
  return { id, title, state, branch: workplace.branch ?? '', path: workplace.path, ...found }
}

async function familyEvidence(app: App, id: string): Promise<Pick<Evidence, 'files' | 'subtasks' | 'tickets'>> {
  const task = await readTask(app, id)
  const below = task.parent ? [] : await descendantsOf(app, task)
  const delivered = [task, ...below.filter((subtask) => subtaskState(subtask) === 'finished')].flatMap(
    ({ files }) => files,
  )
  return {
    files: await Promise.all(delivered.map((file) => checkFile(app, file))),
    subtasks: await Promise.all(below.map((subtask) => subtaskEvidence(task, subtask))),
    ...(task.workplace.kind === 'shared' ? { tickets: await ticketEvidence(app, task) } : {}),
  }
}

export async function gatherEvidence(app: App, task: Task, command: string | null): Promise<Evidence> {
  const branch = await branchEvidence(task)
  const seen = { ...(await familyEvidence(app, task.id)), branch, problem: null }
  const commit = branch?.head ?? (seen.tickets && command !== null ? await headCommit(task.workplace.path) : null)
  if (command === null || commit === null) return { ...seen, verify: { state: 'not_set' } }
  const unverified: Evidence = { ...seen, verify: { state: 'not_run', command } }
  if (!isWorthVerifying(unverified, await readTask(app, task.id))) return unverified

  const timeoutMs = app.settings.timings.commandTimeoutMs
  const run = await runShell(command, { cwd: task.workplace.path, timeoutMs, env: app.env, signal: app.closing })
  app.closing.throwIfAborted()
  const state = run.timedOut ? 'timed_out' : run.ok ? 'passed' : 'failed'
  // All is read again, to catch what changed meanwhile. What `verify` itself leaves behind is not held against it.
  const after = branch && { ...((await readTaskBranch(task)) ?? branch), dirty: branch.dirty }
  const verify = { state, command, commit, output: run.output } as const
  return { ...(await familyEvidence(app, task.id)), branch: after, verify, problem: null }
}
