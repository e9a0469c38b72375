import { closeSync, fdatasync, openSync } from 'node:fs'
import { type DatabaseConnection, type Driver, SqliteDialect, type SqliteDialectConfig, SqliteDriver } from 'kysely'

/**
 * Under `synchronous = full`, SQLite syncs its log at each commit, and the whole server waits for the disk. This makes
 * that same sync on another thread. The one connection is held until it is done, so nothing reads a commit before then.
 */
class SyncingDriver extends SqliteDriver {
  private readonly logPath: string
  private log: number | null = null

  constructor(config: SqliteDialectConfig, logPath: string) {
    super(config)
    this.logPath = logPath
  }

  override async commitTransaction(connection: DatabaseConnection): Promise<void> {
    // It lasts as long as the connection, and SQLite takes no lock on it that closing it could drop.
    this.log ??= openSync(this.logPath, 'r')
    const { log } = this
    await super.commitTransaction(connection)
    await new Promise<void>((resolve) =>
      fdatasync(log, (error) => {
        // This ends the process: the commit cannot be undone, and only a new start can tell what the disk holds.
        if (error) throw error
        resolve()
      }),
    )
  }

  override async destroy(): Promise<void> {
    await super.destroy()
    if (this.log !== null) closeSync(this.log)
    this.log = null
  }
}

/** For a database in WAL mode under `synchronous = normal`. */
export class SyncingDialect extends SqliteDialect {
  private readonly driver: Driver

  constructor(config: SqliteDialectConfig, databasePath: string) {
    super(config)
    this.driver = new SyncingDriver(config, `${databasePath}-wal`)
  }

  override createDriver(): Driver {
    return this.driver
  }
}
