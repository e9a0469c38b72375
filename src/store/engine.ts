import type { Outage } from '../rules/outage.ts'
import type { Db } from './db.ts'

/** What differs between SQLite and PostgreSQL. */
export interface Engine {
  /** Names the database to a person. It holds no password. */
  place: string
  db: Db
  /** One connection, kept for writes so that they never wait behind reads. */
  writer: Db
  /** Whether a transaction that failed this way may work if it is tried again. */
  isPassing(error: unknown): boolean
  /** For how long it is tried again. */
  retryForMs: number
  /** What a failure means to a person, when its cause is the disk or another program. */
  outageOf?(error: unknown): Outage | null
  /**
   * The last step of a transaction that changed something. It tells the other nodes, and returns how to learn whether
   * the commit took place, should its reply be lost.
   */
  beforeCommit?(trx: Db): Promise<() => Promise<boolean>>
  /** Keeps other processes from doing the same meanwhile. */
  alone<Result>(work: () => Promise<Result>): Promise<Result>
  /** Runs the work on a picture of the database as it is at its start. */
  snapshot(work: (trx: Db) => Promise<void>): Promise<void>
  /** In flat memory. Only within a snapshot. */
  rowsOf(trx: Db, table: string): AsyncIterable<object>
  close(): Promise<void>
}
