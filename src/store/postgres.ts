import { setTimeout } from 'node:timers/promises'
import { Kysely, PostgresDialect, sql } from 'kysely'
import pg from 'pg'
import { Refusal } from '../rules/refusal.ts'
import type { Db } from './db.ts'
import type { Engine } from './engine.ts'
import type { Tables } from './tables.ts'

const CHANNEL = 'vigie'
const MIGRATION_LOCK = 7421
const READ_CONNECTIONS = 6
const ROWS_AT_ONCE = 1000
const RECONNECT_EVERY_MS = 250
/** A restart of the database that is shorter than this fails no request. */
const PATIENCE_MS = 30_000

export interface PostgresEngine extends Engine {
  url: string
  /** The connection of the write that is under way. */
  writingClient(): pg.ClientBase
  /** Hears every node's commits, as '', and what they `broadcast`. After a gap in the listening it hears ''. */
  listen(hear: (words: string) => void, until: AbortSignal): void
  /** At most 8,000 bytes. Nodes that are not listening just then never hear it. */
  broadcast(words: string): Promise<void>
}

function isConnectionLost(error: unknown): boolean {
  if (error instanceof Refusal) return error.text.code === 'database_unreachable'
  const { code = '', message = '' } = error as { code?: string; message?: string }
  return (
    /^(08|57P0|25P03|E(CONN|PIPE|TIMEDOUT|HOST|NET|NOENT))/.test(code) ||
    /Connection terminated|not queryable|timeout (expired|exceeded)/.test(message)
  )
}

function configFor(url: string): pg.PoolConfig {
  return {
    connectionString: url,
    application_name: 'vigie',
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    // Counts and times are far below 2^53.
    types: {
      getTypeParser: (id, format) => (id === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(id, format)),
    },
  }
}

function unreachable(place: string, error: unknown): Refusal {
  const { message, code } = error as { message?: string; code?: string }
  return new Refusal('unavailable', 'database_unreachable', { place, reason: message || code || '' })
}

/** Each connection has a listener for its errors, since one that has none ends the process. */
function createPool(url: string, more: pg.PoolConfig): pg.Pool {
  const ignore = (): void => undefined
  return new pg.Pool({ ...configFor(url), ...more })
    .on('error', ignore)
    .on('connect', (client) => client.on('error', ignore))
}

function patientDb(pool: pg.Pool, place: string, taken?: (client: pg.ClientBase) => void): Db {
  async function connect(): Promise<pg.PoolClient> {
    for (const giveUpAt = performance.now() + PATIENCE_MS; ; await setTimeout(RECONNECT_EVERY_MS)) {
      try {
        const client = await pool.connect()
        taken?.(client)
        return client
      } catch (error) {
        if (pool.ending) throw error
        if (!isConnectionLost(error) || performance.now() > giveUpAt) throw unreachable(place, error)
      }
    }
  }
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }) })
}

async function keepListening(url: string, hear: (words: string) => void, until: AbortSignal): Promise<void> {
  while (!until.aborted) {
    const client = new pg.Client(configFor(url))
    const hangUp = (): void => void client.end().catch(() => undefined)
    const lost = new Promise((resolve) => client.on('error', resolve).on('end', () => resolve(null)))
    until.addEventListener('abort', hangUp)
    client.on('notification', ({ payload = '' }) => hear(payload))
    const listening = client.connect().then(() => client.query(`listen ${CHANNEL}`))
    await listening
      .then(() => hear(''))
      .then(
        () => lost,
        () => undefined,
      )
    until.removeEventListener('abort', hangUp)
    hangUp()
    await setTimeout(RECONNECT_EVERY_MS, undefined, { ref: false })
  }
}

async function wasCommitted(db: Db, id: string): Promise<boolean> {
  for (; ; await setTimeout(RECONNECT_EVERY_MS)) {
    const asking = sql<{ status: string | null }>`select pg_xact_status(${id}::xid8) as status`.execute(db)
    const status = await asking.then(
      ({ rows }) => rows[0]?.status,
      // After a crash, an id that never reached the disk is "in the future".
      (error: { code?: string }) =>
        error.code === '22023' ? 'aborted' : isConnectionLost(error) ? 'in progress' : Promise.reject(error),
    )
    if (status !== 'in progress') return status === 'committed'
  }
}

export async function openPostgres(url: string): Promise<PostgresEngine> {
  const place = url.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '')
  const reads = createPool(url, { max: READ_CONNECTIONS })
  await reads.query('select 1').catch((error: unknown) => Promise.reject(unreachable(place, error)))
  // A node that freezes while it holds the workspace's lock must not stop the others.
  const writes = createPool(url, { max: 1, idle_in_transaction_session_timeout: 20_000 })
  let current: pg.ClientBase
  const db = patientDb(reads, place)
  return {
    url,
    place,
    db,
    writer: patientDb(writes, place, (client) => {
      current = client
    }),
    writingClient: () => current,
    isPassing: isConnectionLost,
    retryForMs: 2 * PATIENCE_MS,
    async beforeCommit(trx) {
      const { rows } = await sql<{
        id: string
      }>`select pg_current_xact_id()::text as id, pg_notify(${CHANNEL}, '')`.execute(trx)
      return () => wasCommitted(db, rows[0]?.id ?? '')
    },
    alone: (work) =>
      db.transaction().execute(async (trx) => {
        await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(trx)
        return work()
      }),
    snapshot: (work) => db.transaction().setIsolationLevel('repeatable read').execute(work),
    async *rowsOf(trx, table) {
      await sql`declare dump no scroll cursor for select * from ${sql.table(table)}`.execute(trx)
      for (let count = ROWS_AT_ONCE; count === ROWS_AT_ONCE; ) {
        const { rows } = await sql<object>`fetch ${sql.lit(ROWS_AT_ONCE)} from dump`.execute(trx)
        count = rows.length
        yield* rows
      }
      await sql`close dump`.execute(trx)
    },
    listen: (hear, until) => void keepListening(url, hear, until),
    broadcast: async (words) => void (await sql`select pg_notify(${CHANNEL}, ${words})`.execute(db)),
    close: async () => void (await Promise.all([reads, writes].map((pool) => pool.ending || pool.end()))),
  }
}
