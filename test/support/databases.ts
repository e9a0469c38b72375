import { describe, onTestFinished } from 'vitest'
import type { Engine } from '../../src/store/engine.ts'
import { openPostgres } from '../../src/store/postgres.ts'
import { openSqlite } from '../../src/store/sqlite.ts'
import { openStore, type Store } from '../../src/store/store.ts'
import { withPostgres } from './postgres.ts'
import { scratchFolder } from './scratch.ts'

interface Database {
  store: Store
  engine: Engine
  /** Another connection to the same database. */
  connect(): Promise<Engine>
  /** Another store on the same database. */
  reopen(): Promise<Store>
}

async function opened(connectOnce: () => Engine | Promise<Engine>): Promise<Database> {
  async function connect() {
    const engine = await connectOnce()
    onTestFinished(() => engine.close())
    return engine
  }
  const engine = await connect()
  return { store: await openStore(engine), engine, connect, reopen: async () => openStore(await connect()) }
}

/** Declares the same tests on each database. */
export function onEachDatabase(declare: (emptyDatabase: () => Promise<Database>) => void) {
  describe('SQLite', () => {
    declare(() => {
      const home = scratchFolder()
      return opened(() => openSqlite(home))
    })
  })

  describe('PostgreSQL', () => {
    const postgres = withPostgres()
    declare(async () => {
      const url = await postgres().createDatabase()
      return opened(() => openPostgres(url))
    })
  })
}
