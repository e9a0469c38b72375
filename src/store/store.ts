import { randomBytes } from 'node:crypto'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { sql } from 'kysely'
import { emptyWorkspace } from '../rules/workspace/workspace.ts'
import { migrate } from './migrations.ts'
import { isBusy } from './sqlite.ts'
import type { Db, Writing } from './units.ts'

const WRITES_PER_COMMIT = 128
const BUSY_RETRY_MS = 50
const BUSY_RETRIES = 1200

export interface Store {
  db: Db
  /** Signs tokens. */
  secret: string
  /**
   * Runs the work in a write transaction, all or nothing, and resolves once it is on disk. The work must touch
   * nothing but the database: it holds up every other write, and may be run again.
   */
  write<Result>(work: (writing: Writing) => Promise<Result>): Promise<Result>
  close(): Promise<void>
}

interface QueuedWrite {
  /** Returns how to tell the caller, once the commit is made. */
  run(writing: Writing): Promise<() => void>
  reject(error: unknown): void
}

async function runIsolated(writing: Writing, write: QueuedWrite): Promise<() => void> {
  const counters = { revision: writing.revision, journalCount: writing.journalCount }
  await sql`savepoint one_write`.execute(writing.db)
  try {
    const settle = await write.run(writing)
    await sql`release savepoint one_write`.execute(writing.db)
    return settle
  } catch (error) {
    await sql`rollback to savepoint one_write`.execute(writing.db)
    Object.assign(writing, counters)
    return () => write.reject(error)
  }
}

/** Updating the workspace's row first makes writes serial on any database, and numbers them. */
function commit(db: Db, writes: QueuedWrite[]): Promise<(() => void)[]> {
  return db.transaction().execute(async (trx) => {
    const locked = await trx
      .updateTable('workspace')
      .set((row) => ({ revision: row.ref('revision') }))
      .returning(['revision', 'journal_count'])
      .executeTakeFirstOrThrow()
    const writing = { db: trx, revision: Number(locked.revision), journalCount: Number(locked.journal_count) }
    const settlers: (() => void)[] = []
    for (const write of writes) {
      // SQLite never waits, so a large commit would otherwise hold up every hook.
      if (settlers.length > 0) await setImmediate()
      settlers.push(await runIsolated(writing, write))
    }
    await trx
      .updateTable('workspace')
      .set({ revision: writing.revision, journal_count: writing.journalCount })
      .execute()
    return settlers
  })
}

async function commitPatiently(db: Db, writes: QueuedWrite[]): Promise<(() => void)[]> {
  for (let tries = 1; ; tries++) {
    try {
      return await commit(db, writes)
    } catch (error) {
      if (!isBusy(error) || tries >= BUSY_RETRIES) return writes.map((write) => () => write.reject(error))
      await setTimeout(BUSY_RETRY_MS)
    }
  }
}

async function workspaceSecret(db: Db): Promise<string> {
  const found = await db.selectFrom('workspace').select('secret').executeTakeFirst()
  if (found) return found.secret
  const counters = { revision: 0, journal_count: 0, changed_in: 0 }
  const row = { id: 1, secret: randomBytes(32).toString('hex'), ...counters, state: JSON.stringify(emptyWorkspace()) }
  await db
    .insertInto('workspace')
    .values(row)
    .onConflict((on) => on.doNothing())
    .execute()
  return workspaceSecret(db)
}

export async function openStore(db: Db, home: string): Promise<Store> {
  await migrate(db, home)
  const secret = await workspaceSecret(db)
  const queue: QueuedWrite[] = []
  let draining: Promise<void> | null = null

  async function drain(): Promise<void> {
    do {
      // Writes that arrive together share a commit.
      await setImmediate()
      for (const settle of await commitPatiently(db, queue.splice(0, WRITES_PER_COMMIT))) settle()
    } while (queue.length > 0)
    draining = null
  }

  return {
    db,
    secret,
    write: (work) =>
      new Promise((resolve, reject) => {
        queue.push({ run: (writing) => work(writing).then((result) => () => resolve(result)), reject })
        draining ??= drain()
      }),
    async close() {
      await draining
      await db.destroy()
    },
  }
}
