import { join } from 'node:path'
import { Refusal } from '../rules/refusal.ts'
import { postgresUrl } from '../settings/values.ts'
import type { Settings } from '../settings/workspace-settings.ts'
import type { Engine } from '../store/engine.ts'
import { MIGRATIONS } from '../store/migrations.ts'
import type { PostgresEngine } from '../store/postgres.ts'
import { openSqlite } from '../store/sqlite.ts'
import { openStore, type Store } from '../store/store.ts'
import { hostName } from './host-name.ts'
import { filesFolder } from './paths.ts'

/** Null for SQLite. */
export function databaseUrl({ database }: Settings, { VIGIE_DATABASE_URL: given }: NodeJS.ProcessEnv): string | null {
  if (given && !postgresUrl.safeParse(given).success) throw new Refusal('invalid', 'database_url_invalid')
  return given?.trim() || (database ?? null)
}

/** A workspace on SQLite loads nothing of PostgreSQL. */
export async function openEngine(home: string, url: string | null): Promise<Engine | PostgresEngine> {
  return url === null ? openSqlite(home) : (await import('../store/postgres.ts')).openPostgres(url)
}

/** What is stored is backed up, in the home, before it is migrated. */
export function openMigrated(engine: Engine, home: string, migrations = MIGRATIONS): Promise<Store> {
  async function backUp(format: number): Promise<void> {
    const { writeBackup } = await import('../store/backup.ts')
    await writeBackup(engine, join(home, `backup-format-${format}.jsonl.gz`), await hostName(home), filesFolder(home))
  }
  return openStore(engine, backUp, migrations).catch((error: unknown) =>
    engine.close().then(() => Promise.reject(error)),
  )
}
