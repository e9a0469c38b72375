import { WORKSPACE_ID, type Workspace } from '../rules/workspace/workspace.ts'
import { liveAsks, saveAsks } from './asks.ts'
import { type Db, stateOf, type Writing } from './db.ts'

export async function loadWorkspace(db: Db): Promise<Workspace> {
  const row = await db.selectFrom('workspace').select('state').executeTakeFirstOrThrow()
  return { ...stateOf<Workspace>(row), asks: await liveAsks(db, WORKSPACE_ID) }
}

export async function saveWorkspace(writing: Writing, before: Workspace, workspace: Workspace): Promise<number> {
  const revision = ++writing.revision
  const state = JSON.stringify({ ...workspace, asks: [] })
  await writing.db.updateTable('workspace').set({ state, changed_in: revision }).execute()
  await saveAsks(writing, before, workspace)
  return revision
}

/** Marks a change that is not a task's, for the clients that catch up. Returns its revision. */
export async function markWorkspaceChanged(writing: Writing): Promise<number> {
  const revision = ++writing.revision
  await writing.db.updateTable('workspace').set({ changed_in: revision }).execute()
  return revision
}
