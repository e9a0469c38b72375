import { randomBytes } from 'node:crypto'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { sql } from 'kysely'
import { emptyWorkspace } from '../rules/workspace/workspace.ts'
import type { Db, Writing } from './db.ts'
import type { Engine } from './engine.ts'
import { MIGRATIONS, migrate } from './migrations.ts'

const WRITES_PER_COMMIT = 128
const RETRY_EVERY_MS = 50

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

async function runIsolated(engine: Engine, writing: Writing, write: QueuedWrite): Promise<() => void> {
  const counters = { revision: writing.revision, journalCount: writing.journalCount }
  await sql`savepoint one_write`.execute(writing.db)
  try {
    const settle = await write.run(writing)
    await sql`release savepoint one_write`.execute(writing.db)
    return settle
  } catch (error) {
    // The whole transaction may be gone, with the writes before this one.
    if (engine.outageOf?.(error)) throw error
    await sql`rollback to savepoint one_write`.execute(writing.db)
    Object.assign(writing, counters)
    return () => write.reject(error)
  }
}

/** Updating the workspace's row first makes writes serial on any database, and numbers them. */
async function runAll(
  engine: Engine,
  trx: Db,
  writes: QueuedWrite[],
): Promise<{ settlers: (() => void)[]; hasChanged: boolean }> {
  const locked = await trx
    .updateTable('workspace')
    .set((row) => ({ revision: row.ref('revision') }))
    .returning(['revision', 'journal_count'])
    .executeTakeFirstOrThrow()
  const writing = { db: trx, revision: locked.revision, journalCount: locked.journal_count }
  const settlers: (() => void)[] = []
  for (const write of writes) {
    // SQLite never waits, so a large commit would otherwise hold up every hook.
    if (settlers.length > 0) await setImmediate()
    settlers.push(await runIsolated(engine, writing, write))
  }
  const hasChanged = writing.revision !== locked.revision || writing.journalCount !== locked.journal_count
  if (hasChanged) {
    await trx
      .updateTable('workspace')
      .set({ revision: writing.revision, journal_count: writing.journalCount })
      .execute()
  }
  return { settlers, hasChanged }
}

async function commit(engine: Engine, writes: QueuedWrite[]): Promise<(() => void)[]> {
  let settlers: (() => void)[] = []
  let wasCommitted: (() => Promise<boolean>) | undefined
  try {
    await engine.writer.transaction().execute(async (trx) => {
      const done = await runAll(engine, trx, writes)
      settlers = done.settlers
      if (done.hasChanged) wasCommitted = await engine.beforeCommit?.(trx)
    })
  } catch (error) {
    // Run again after a commit that took place, the writes would be made twice.
    if (!(await wasCommitted?.())) throw error
  }
  return settlers
}

/** The wait is for the trouble, not for each write: once it has lasted too long, writes get one try until one works. */
function patientCommits(engine: Engine): (writes: QueuedWrite[]) => Promise<(() => void)[]> {
  let giveUpAt: number | null = null
  return async (writes) => {
    for (; ; await setTimeout(RETRY_EVERY_MS)) {
      try {
        const settlers = await commit(engine, writes)
        giveUpAt = null
        return settlers
      } catch (error) {
        if (engine.isPassing(error)) {
          giveUpAt ??= performance.now() + engine.retryForMs
          if (performance.now() < giveUpAt) continue
        }
        return writes.map((write) => () => write.reject(engine.outageOf?.(error) ?? error))
      }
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

/** `backUp` is called before stored data is migrated. */
export async function openStore(
  engine: Engine,
  backUp?: (format: number) => Promise<void>,
  migrations = MIGRATIONS,
): Promise<Store> {
  const { db } = engine
  await engine.alone(() => migrate(engine, backUp, migrations))
  const secret = await workspaceSecret(db)
  const commitPatiently = patientCommits(engine)
  const queue: QueuedWrite[] = []
  let draining: Promise<void> | null = null

  async function drain(): Promise<void> {
    do {
      // Writes that arrive together share a commit.
      await setImmediate()
      for (const settle of await commitPatiently(queue.splice(0, WRITES_PER_COMMIT))) settle()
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
      await engine.close()
    },
  }
}
