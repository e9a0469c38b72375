import { closeSync, openSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely'
import { Outage } from '../rules/outage.ts'
import { Refusal } from '../rules/refusal.ts'
import type { Db } from './db.ts'
import type { Engine } from './engine.ts'
import { SyncingDialect } from './sqlite-commits.ts'
import type { Tables } from './tables.ts'

const STATEMENTS_KEPT = 256
/** A checkpoint holds up the server. Commits keep rewriting the same pages, so rarer ones are also less work in all. */
const CHECKPOINT_AT_PAGES = 4000
/** Less than an agent gives a hook, so that a locked database gets an answer rather than a timeout. */
const LOCK_WAIT_MS = 5000

function openPrivately(path: string): InstanceType<typeof DatabaseSync> {
  closeSync(openSync(path, 'a', 0o600))
  return new DatabaseSync(path)
}

function isBusy(error: unknown): boolean {
  return error instanceof Error && /database is (locked|busy)/i.test(error.message)
}

/** By its words, since the driver does not always give SQLite's code. A quota that is reached is an I/O error. */
function outageOf(error: unknown, place: string): Outage | null {
  if (!(error instanceof Error && 'code' in error && error.code === 'ERR_SQLITE_ERROR')) return null
  if (isBusy(error)) return new Outage('storage_locked', { place })
  if (error.message.includes('disk is full')) return new Outage('storage_full', { place })
  return error.message.includes('disk I/O error') ? new Outage('storage_failing', { place }) : null
}

function connect(path: string): Db {
  const database = openPrivately(path)
  // Waiting here blocks the whole process, so it is only done while opening; the store retries later writes.
  database.exec('pragma busy_timeout = 5000; pragma journal_mode = wal; pragma synchronous = full')
  database.exec('pragma foreign_keys = on; pragma busy_timeout = 20')
  database.exec(`pragma wal_autocheckpoint = ${CHECKPOINT_AT_PAGES}`)
  const statements = new Map<string, SqliteStatement>()

  function prepare(query: string): SqliteStatement {
    // On a full disk SQLite has rolled back by itself, and a second rollback's error would hide the cause.
    if (query === 'rollback' && !database.isTransaction) return prepare('select 1')
    const known = statements.get(query)
    if (known) return known
    const prepared = database.prepare(query)
    const statement: SqliteStatement = {
      reader: prepared.columns().length > 0,
      all: (parameters) => prepared.all(...parameters),
      run: (parameters) => prepared.run(...parameters),
      iterate: (parameters) => prepared.iterate(...parameters),
    }
    if (statements.size >= STATEMENTS_KEPT) statements.clear()
    statements.set(query, statement)
    return statement
  }

  function close(): void {
    try {
      // Otherwise the next start reads the whole log again.
      database.exec('pragma wal_checkpoint(truncate)')
    } finally {
      database.close()
    }
  }

  const config = { database: { prepare, close } }
  // On macOS, Node's sync is a far slower one than SQLite's.
  if (process.platform !== 'linux') return new Kysely({ dialect: new SqliteDialect(config) })
  database.exec('pragma synchronous = normal')
  return new Kysely({ dialect: new SyncingDialect(config, realpathSync(path)) })
}

export function openSqlite(home: string): Engine {
  const path = join(home, 'vigie.db')
  const db = connect(path)
  return {
    place: home,
    db,
    writer: db,
    isPassing: isBusy,
    retryForMs: LOCK_WAIT_MS,
    outageOf: (error) => outageOf(error, path),
    // The home's lock already does that.
    alone: (work) => work(),
    snapshot: (work) => db.transaction().execute(work),
    rowsOf: (trx, table) =>
      trx
        .selectFrom(table as keyof Tables)
        .selectAll()
        .stream(),
    close: () => db.destroy(),
  }
}

/** One server a home. The system frees the lock however the process dies, so it is never stale. */
export function lockHome(home: string): () => void {
  const lock = new DatabaseSync(join(home, 'server.lock'))
  try {
    lock.exec('pragma busy_timeout = 300; pragma journal_mode = off; begin exclusive')
  } catch (error) {
    lock.close()
    throw isBusy(error) ? new Refusal('conflict', 'home_in_use', { home }) : error
  }
  return () => lock.close()
}
