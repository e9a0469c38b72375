import { basename } from 'node:path'
import type { Actor } from '../rules/actor.ts'
import { record } from '../rules/change.ts'
import { Refusal } from '../rules/refusal.ts'
import { LABELS, type TaskChange } from '../rules/tasks/task.ts'
import { text, verbatim } from '../rules/text/text.ts'
import { renameRepo } from '../store/repo-renaming.ts'
import { addRepo, clonesOn, listRepos, type Repo, removeRepo } from '../store/repos.ts'
import { listTasks } from '../store/task-queries.ts'
import { unfinishedGoals } from './goals/goals.ts'
import { words } from './operations/operation.ts'
import { fillSlots } from './tasks/slots.ts'
import { applyToTask, applyToWorkspace, type Transaction, taskIn } from './transaction.ts'
import { applyToUnit, readUnit } from './units/changes.ts'
import { unitKindNamed } from './units/kinds.ts'
import { requireNothingQueued } from './waves/queue.ts'

export const UNENDED = LABELS.filter((label) => label !== 'done' && label !== 'abandoned')

export const repoName = words.max(100).regex(/^[^/\p{Cc}]+$/u, 'must hold no slash')
export const workspaceName = words.max(60).regex(/^\P{Cc}+$/u, 'must be one line')

async function repoIn({ app, writing }: Transaction, name: string): Promise<Repo> {
  const repo = (await listRepos(writing.db, app.host)).find((known) => known.name === name)
  if (!repo) throw new Refusal('missing', 'repo_not_found', { name })
  return repo
}

async function requireFreeName({ writing }: Transaction, name: string): Promise<void> {
  const namesake = (await listRepos(writing.db)).find((known) => known.name === name)
  if (namesake) throw new Refusal('conflict', 'repo_name_taken', { ...namesake })
}

/** `path` is the root of a repository that has been inspected. */
export async function addRepository(
  transaction: Transaction,
  actor: Actor,
  path: string,
  named?: string,
): Promise<Repo> {
  const { app, writing } = transaction
  const clones = await clonesOn(writing.db, app.host)
  const same = clones.find((known) => known.path === path)
  if (same && (named ?? same.name) === same.name) return same
  if (same) throw new Refusal('conflict', 'repo_already_added', { ...same })
  const name = named ?? basename(path)
  const namesake = clones.find((known) => known.name === name)
  if (namesake) throw new Refusal('conflict', 'repo_name_taken', { ...namesake })
  const repo = { name, host: app.host, path }
  await addRepo(writing.db, repo, app.clock.now())
  await fillSlots(transaction)
  await applyToWorkspace(transaction, actor, (change) =>
    record(change, text('journal_repo_added', { name }), verbatim(path)),
  )
  return repo
}

export async function removeRepository(transaction: Transaction, actor: Actor, name: string): Promise<Repo> {
  const { db } = transaction.writing
  const repo = await repoIn(transaction, name)
  const unended = await listTasks(db, { labels: UNENDED, repo: name, limit: 1 })
  if (unended.items.length > 0) throw new Refusal('conflict', 'repo_in_use', { name })
  await requireNothingQueued(db, name, 'removed')
  const goal = (await unfinishedGoals(db)).find((one) => one.repo === name)
  if (goal) throw new Refusal('conflict', 'repo_has_goal', { name, id: goal.id })
  await removeRepo(db, name)
  await applyToWorkspace(transaction, actor, (change) => record(change, text('journal_repo_removed', { name })))
  return repo
}

export async function renameRepository(
  transaction: Transaction,
  actor: Actor,
  name: string,
  to: string,
): Promise<Repo> {
  const { db } = transaction.writing
  const repo = await repoIn(transaction, name)
  if (to === name) return repo
  await requireFreeName(transaction, to)
  await requireNothingQueued(db, name, 'renamed')
  const { taskIds, units } = await renameRepo(db, name, to)
  const follow = ({ unit: task }: TaskChange): void => {
    for (const holder of [task, ...task.prs]) if (holder.repo === name) holder.repo = to
  }
  for (const id of taskIds) await applyToTask(transaction, await taskIn(transaction, id), actor, follow)
  for (const unit of units) {
    const kind = unitKindNamed(unit.kind)
    if (!kind.repoRenamed) continue
    await applyToUnit(transaction, kind, await readUnit(db, kind, unit.id), actor, (change) =>
      kind.repoRenamed?.(change, name, to),
    )
  }
  await applyToWorkspace(transaction, actor, (change) => record(change, text('journal_repo_renamed', { name, to })))
  return { ...repo, name: to }
}

export function renameWorkspace(transaction: Transaction, actor: Actor, to: string): Promise<void> {
  return applyToWorkspace(transaction, actor, (change) => {
    change.unit.name = to.trim()
    record(change, text('journal_workspace_renamed', { to }))
  })
}
