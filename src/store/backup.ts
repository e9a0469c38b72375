import { createReadStream, createWriteStream } from 'node:fs'
import { appendFile, mkdir, readdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import { sql } from 'kysely'
import * as z from 'zod'
import { Refusal } from '../rules/refusal.ts'
import type { Db } from './db.ts'
import type { Engine } from './engine.ts'
import { applyMigration, formatOf, LATEST_FORMAT, tableNames } from './migrations.ts'

const ROWS_AT_ONCE = 200
/** Other tables refer to these. */
const FIRST_TABLES = ['people', 'tasks']
const HASH = /^[0-9a-f]{64}$/

/** A backup is gzipped JSON, one of these a line. The last counts the others, which tells a file that was cut. */
const lineSchema = z.union([
  z.strictObject({ vigie: z.literal('backup'), format: z.number().int().min(1), host: z.string() }),
  z.strictObject({ table: z.string(), row: z.record(z.string(), z.union([z.string(), z.number(), z.null()])) }),
  z.strictObject({ file: z.string().regex(HASH), bytes: z.base64() }),
  z.strictObject({ lines: z.number() }),
])

type Line = z.infer<typeof lineSchema>

export interface BackupSummary {
  host: string
  rows: Record<string, number>
  files: number
}

async function* linesToWrite(
  engine: Engine,
  trx: Db,
  filesFolder: string,
  summary: BackupSummary,
): AsyncIterable<Line> {
  yield { vigie: 'backup', format: await formatOf(trx), host: summary.host }
  const names = (await tableNames(trx)).filter((name) => name !== 'migrations')
  for (const table of new Set([...FIRST_TABLES, ...names])) {
    for await (const row of engine.rowsOf(trx, table)) {
      summary.rows[table] = (summary.rows[table] ?? 0) + 1
      yield { table, row: { ...row } }
    }
  }
  for (const file of (await readdir(filesFolder).catch(() => [])).filter((name) => HASH.test(name))) {
    summary.files += 1
    yield { file, bytes: '' }
    for await (const chunk of createReadStream(join(filesFolder, file))) yield { file, bytes: chunk.toString('base64') }
  }
}

/** JSON leaves these two as they are, and newer versions of Node end a line at them. */
function oneLineOf(line: Line): string {
  return JSON.stringify(line).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')
}

/** It can be made while servers run. It holds the secret that signs tokens, so only its owner may read it. */
export async function writeBackup(
  engine: Engine,
  path: string,
  host: string,
  filesFolder: string,
): Promise<BackupSummary> {
  const summary: BackupSummary = { host, rows: {}, files: 0 }
  const draft = `${path}.partial`
  async function* text(trx: Db): AsyncIterable<string> {
    let lines = 0
    for await (const line of linesToWrite(engine, trx, filesFolder, summary)) {
      lines += 1
      yield `${oneLineOf(line)}\n`
    }
    yield `${JSON.stringify({ lines })}\n`
  }
  try {
    await engine.snapshot((trx) =>
      pipeline(text(trx), createGzip(), createWriteStream(draft, { mode: 0o600, flush: true })),
    )
    await rename(draft, path)
  } finally {
    await rm(draft, { force: true })
  }
  return summary
}

async function* linesOf(path: string): AsyncIterable<Line> {
  const input = createGunzip()
  pipeline(createReadStream(path), input).catch(() => undefined)
  let [count, isWhole] = [0, false]
  try {
    for await (const written of createInterface({ input, crlfDelay: Infinity })) {
      const line = lineSchema.parse(JSON.parse(written))
      if ('vigie' in line !== (count === 0)) break
      isWhole = 'lines' in line && line.lines === count
      count += 1
      yield line
    }
  } catch {
    isWhole = false
  }
  if (!isWhole) throw new Refusal('invalid', 'backup_damaged', { path })
}

/** A workspace that has only been started, and never used, makes way. */
async function makeWay({ place }: Engine, trx: Db): Promise<void> {
  const names = await tableNames(trx)
  for (const table of ['tasks', 'repos', 'journal'].filter((name) => names.includes(name))) {
    const { rows } = await sql`select 1 from ${sql.table(table)} limit 1`.execute(trx)
    if (rows.length > 0) throw new Refusal('conflict', 'restore_not_empty', { place })
  }
  const referredLast = names.sort((one, other) => +FIRST_TABLES.includes(one) - +FIRST_TABLES.includes(other))
  for (const table of referredLast) await sql`drop table ${sql.table(table)}`.execute(trx)
}

function insert(trx: Db, table: string, rows: object[]): Promise<unknown> {
  const columns = sql.join(Object.keys(rows[0] ?? {}).map((name) => sql.id(name)))
  const values = sql.join(rows.map((row) => sql`(${sql.join(Object.values(row))})`))
  return sql`insert into ${sql.id(table)} (${columns}) values ${values}`.execute(trx)
}

/** All or nothing. The database is left in the backup's format, and is migrated when it is next opened. */
export async function restoreBackup(engine: Engine, path: string, filesFolder: string): Promise<BackupSummary> {
  const summary: BackupSummary = { host: '', rows: {}, files: 0 }
  // Read once to its end first, so that damage is told as such and not as whatever it would break.
  for await (const _ of linesOf(path));
  const arriving = join(filesFolder, 'restoring')
  await rm(arriving, { recursive: true, force: true })
  await mkdir(arriving, { recursive: true, mode: 0o700 })
  const restoring = engine.db.transaction().execute(async (trx) => {
    let batch = { table: '', rows: [] as object[] }
    for await (const line of linesOf(path)) {
      const table = 'table' in line ? line.table : ''
      if (table !== batch.table || batch.rows.length === ROWS_AT_ONCE) {
        if (batch.rows.length > 0) await insert(trx, batch.table, batch.rows)
        batch = { table, rows: [] }
      }
      if ('vigie' in line) {
        if (line.format > LATEST_FORMAT) throw new Refusal('conflict', 'backup_newer', { path })
        summary.host = line.host
        await makeWay(engine, trx)
        for (let number = 1; number <= line.format; number++) await applyMigration(trx, number)
      } else if ('file' in line)
        await appendFile(join(arriving, line.file), line.bytes, { encoding: 'base64', mode: 0o600 })
      else if ('row' in line) {
        summary.rows[table] = (summary.rows[table] ?? 0) + 1
        batch.rows.push(line.row)
      }
    }
    for (const file of await readdir(arriving)) {
      summary.files += 1
      await rename(join(arriving, file), join(filesFolder, file))
    }
  })
  await restoring.finally(() => rm(arriving, { recursive: true, force: true }))
  return summary
}
