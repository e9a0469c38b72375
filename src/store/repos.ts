import type { Db } from './db.ts'

export interface Repo {
  name: string
  host: string
  path: string
}

/** Every host's clone of every repository, oldest first for each name. */
export function listClones(db: Db): Promise<Repo[]> {
  return db.selectFrom('repos').select(['name', 'host', 'path']).orderBy('name').orderBy('created_at').execute()
}

export async function clonesOn(db: Db, host: string): Promise<Repo[]> {
  return (await listClones(db)).filter((clone) => clone.host === host)
}

/** Each repository once: by that host's clone where it has one. */
export async function listRepos(db: Db, host?: string): Promise<Repo[]> {
  const byName = new Map<string, Repo>()
  for (const clone of await listClones(db))
    if (clone.host === host || !byName.has(clone.name)) byName.set(clone.name, clone)
  return [...byName.values()]
}

export async function addRepo(db: Db, repo: Repo, now: number): Promise<void> {
  await db
    .insertInto('repos')
    .values({ ...repo, created_at: now })
    .execute()
}

export async function removeRepo(db: Db, name: string): Promise<void> {
  await db.deleteFrom('repos').where('name', '=', name).execute()
}
