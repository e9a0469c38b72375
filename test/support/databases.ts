import { afterAll, beforeAll, describe, onTestFinished } from 'vitest'
import { openSqlite } from '../../src/store/sqlite.ts'
import { openStore, type Store } from '../../src/store/store.ts'
import type { Db } from '../../src/store/units.ts'
import { findPostgres, startPostgres } from './postgres.ts'
import { scratchFolder } from './scratch.ts'

interface Database {
  store: Store
  /** Another connection to the same database. */
  connect(): Db
  /** Another store on the same database. */
  reopen(): Promise<Store>
}

async function opened(connectOnce: () => Db): Promise<Database> {
  function connect() {
    const db = connectOnce()
    onTestFinished(() => db.destroy())
    return db
  }
  const reopen = () => openStore(connect(), 'the home')
  return { store: await reopen(), connect, reopen }
}

/** Declares the same tests on each database. PostgreSQL may be missing on a laptop, but never in CI. */
export function onEachDatabase(declare: (emptyDatabase: () => Promise<Database>) => void) {
  describe('SQLite', () => {
    declare(() => {
      const home = scratchFolder()
      return opened(() => openSqlite(home))
    })
  })

  describe.runIf(process.env.CI === 'true' || findPostgres() !== null)('PostgreSQL', () => {
    let server: Awaited<ReturnType<typeof startPostgres>>
    beforeAll(async () => {
      server = await startPostgres()
    }, 120_000)
    afterAll(() => server?.stop())
    declare(async () => opened(await server.createDatabase()))
  })
}
