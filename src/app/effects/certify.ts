import { join } from 'node:path'
import { canonicalPath } from '../../host/files.ts'
import { runShell } from '../../host/shell.ts'
import { evidenceGathered } from '../../rules/certificates/certification.ts'
import { type BranchEvidence, type Evidence, isWorthVerifying } from '../../rules/certificates/certifier.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Task } from '../../rules/tasks/task.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { checkFile } from '../delivered-files.ts'
import { readTask } from '../read-task.ts'
import { repoSettings } from '../repos.ts'
import { readTaskBranch } from '../sensors/branches.ts'

async function branchEvidence(task: Task): Promise<BranchEvidence | null> {
  const branch = await readTaskBranch(task)
  if (!branch) return null
  const worktree = await canonicalPath(task.workplace.path)
  const delivered = new Set(task.files.map(({ source }) => source))
  return { ...branch, dirty: branch.dirty.filter((path) => !delivered.has(join(worktree, path))) }
}

async function gather(app: App, task: Task, command: string | null): Promise<Evidence> {
  const files = await Promise.all(task.files.map((file) => checkFile(app, file)))
  const branch = await branchEvidence(task)
  if (command === null || !branch) return { branch, files, verify: { state: 'not_set' }, problem: null }
  const unverified: Evidence = { branch, files, verify: { state: 'not_run', command }, problem: null }
  if (!isWorthVerifying(unverified)) return unverified

  const timeoutMs = app.settings.timings.commandTimeoutMs
  const run = await runShell(command, { cwd: task.workplace.path, timeoutMs, env: app.env, signal: app.closing })
  app.closing.throwIfAborted()
  const state = run.timedOut ? 'timed_out' : run.ok ? 'passed' : 'failed'
  // The head is read again, to catch a commit made meanwhile. What `verify` itself leaves behind is not held against it.
  const after = (await readTaskBranch(task)) ?? branch
  const verify = { state, command, commit: branch.head, output: run.output } as const
  return { branch: { ...after, dirty: branch.dirty }, files, verify, problem: null }
}

export async function certify(app: App, id: string): Promise<void> {
  const task = await readTask(app, id)
  if (!task.certifying) return
  const { root } = task.workplace
  try {
    const settings = root ? await repoSettings(root) : null
    const evidence = await gather(app, task, settings?.verify ?? null)
    await changeTask(app, id, (change) => evidenceGathered(change, task.round, evidence, settings?.openPr ?? false))
  } catch (error) {
    if (!(error instanceof Refusal) || app.closing.aborted) throw error
    const evidence: Evidence = { branch: null, files: [], verify: { state: 'not_set' }, problem: error.text }
    await changeTask(app, id, (change) => evidenceGathered(change, task.round, evidence, false))
  }
}
