import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'

type Database = InstanceType<typeof DatabaseSync>

export function withDatabase<Result>(home: string, work: (database: Database) => Result): Result {
  const database = new DatabaseSync(join(home, 'vigie.db'))
  try {
    return work(database)
  } finally {
    database.close()
  }
}

function tablesOf(database: Database): string[] {
  return database
    .prepare(`select name from sqlite_schema where type = 'table'`)
    .all()
    .map(({ name }) => name)
}

function literal(value: unknown): string {
  return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value)
}

/** The schema as it was made, then one row a line. */
export function dump(database: Database): string {
  const schema = database.prepare('select sql from sqlite_schema where sql is not null').all()
  const rows = tablesOf(database).flatMap((table) =>
    database
      .prepare(`select * from ${table}`)
      .all()
      .map((row) => `insert into ${table} values (${Object.values(row).map(literal).join(', ')})`),
  )
  return [...schema.map(({ sql }) => sql), ...rows].map((statement) => `${statement};\n`).join('')
}

/** The primary keys of each table's rows. */
export function keysOf(database: Database): Record<string, string[]> {
  const keysIn = (table: string) => {
    const columns = database.prepare('select name from pragma_table_info(?) where pk > 0').all(table)
    const rows = database.prepare(`select ${columns.map(({ name }) => name)} from ${table}`).all()
    return rows.map((row) => Object.values(row).join(' '))
  }
  return Object.fromEntries(tablesOf(database).map((table) => [table, keysIn(table)]))
}
