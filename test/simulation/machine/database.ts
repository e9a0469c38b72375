import { createRequire } from 'node:module'
import type * as Sqlite from '@photostructure/sqlite'
import type { World } from '../world/world.ts'

const { DatabaseSync }: typeof Sqlite = createRequire(PROJECT_FILE)('@photostructure/sqlite')
declare const PROJECT_FILE: string

const WATCHED_TABLES = ['tasks', 'asks', 'messages'] as const

export interface Row {
  table: (typeof WATCHED_TABLES)[number]
  subject: string
  state: string
}

type Connection = InstanceType<typeof DatabaseSync>
type Statement = ReturnType<Connection['prepare']>

/** Real SQLite, in memory. It outlives each server, and shows the checkers the rows of every commit. */
export class Database {
  onCommit: (rows: Row[]) => void = () => undefined
  private readonly sqlite = new DatabaseSync(':memory:')
  private readonly statements = new Map<string, Statement>()
  private isWatched = false
  private readonly world: World

  constructor(world: World) {
    this.world = world
  }

  /** To be called once the tables exist. Triggers are rolled back with their savepoint, so only what lasts is shown. */
  watch(): void {
    if (this.isWatched) return
    this.isWatched = true
    this.sqlite.exec('pragma temp_store = memory; create temp table written ("table", subject, state)')
    const subjects = { tasks: 'id', asks: 'subject', messages: 'task_id' }
    for (const table of WATCHED_TABLES)
      for (const [index, event] of ['insert', 'update of state'].entries())
        this.sqlite.exec(`create temp trigger ${table}_${index} after ${event} on ${table}
          begin insert into written values ('${table}', new.${subjects[table]}, new.state); end`)
  }

  private statement(query: string): Statement {
    const statement = this.statements.get(query) ?? this.sqlite.prepare(query)
    this.statements.set(query, statement)
    return statement
  }

  private commit(): ReturnType<Statement['run']> {
    const rows = this.isWatched ? (this.statement('select * from written order by rowid').all() as Row[]) : []
    if (rows.length > 0) {
      this.world.server.mayCrash('crash before a commit')
      this.statement('delete from written').run()
    }
    const result = this.statement('commit').run()
    if (rows.length === 0) return result
    this.onCommit(rows)
    this.world.server.mayCrash('crash between a commit and its reply')
    return result
  }

  /** What the store gets in place of a connection to its file. */
  connect(): object {
    const { server } = this.world
    const { sqlite } = this
    const powered = <Result>(result: () => Result): Result => {
      server.requirePower()
      return result()
    }
    return {
      exec: (query: string) => powered(() => this.sqlite.exec(query)),
      close: () => undefined,
      get isTransaction() {
        return sqlite.isTransaction
      },
      prepare: (query: string) => {
        const statement = powered(() => this.statement(query))
        return {
          columns: () => statement.columns(),
          all: (...values: never[]) => powered(() => statement.all(...values)),
          run: (...values: never[]) => powered(() => (query === 'commit' ? this.commit() : statement.run(...values))),
        }
      },
    }
  }

  /** What SQLite does on finding the log of a process that died. */
  recover(): void {
    if (this.sqlite.isTransaction) this.sqlite.exec('rollback')
  }

  close(): void {
    this.sqlite.close()
  }
}
