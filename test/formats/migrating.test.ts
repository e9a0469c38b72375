import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { execa } from 'execa'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openEngine, openMigrated } from '../../src/app/database.ts'
import { filesFolder } from '../../src/app/paths.ts'
import { restoreBackup, writeBackup } from '../../src/store/backup.ts'
import type { Engine } from '../../src/store/engine.ts'
import { LATEST_FORMAT, MIGRATIONS, tableNames } from '../../src/store/migrations.ts'
import { openSqlite } from '../../src/store/sqlite.ts'
import { withPostgres } from '../support/postgres.ts'
import { BUILT_CLI, createSandbox } from '../support/sandbox.ts'
import { unpack } from './fixture.ts'

const CHANGE = ['alter table tasks add column colour text', `update journal set subject = 'moved'`]
const BACKUP = `backup-format-${LATEST_FORMAT}.jsonl.gz`

const postgres = withPostgres()

function linesOf(backup: string) {
  return gunzipSync(readFileSync(backup)).toString().split('\n').sort()
}

/** An absent file counts as an empty one, as SQLite's log does. */
function hashOf(path: string) {
  return createHash('sha256')
    .update(existsSync(path) ? readFileSync(path) : '')
    .digest('hex')
}

describe.each(['SQLite', 'PostgreSQL'])('on %s', (database) => {
  async function storedWorkspace() {
    const { folder, home, env, remove } = createSandbox()
    onTestFinished(remove)
    unpack(LATEST_FORMAT, { root: folder, server: 'http://vigie.invalid', push: 'http://push.invalid' })
    const url = database === 'SQLite' ? null : await postgres().createDatabase()
    const scratch = join(folder, 'backup')
    const backUp = (engine: Engine) => writeBackup(engine, scratch, 'laptop', filesFolder(home))

    async function using<Result>(work: (engine: Engine) => Promise<Result>) {
      const engine = await openEngine(home, url)
      return work(engine).finally(engine.close)
    }
    if (url) {
      const sqlite = openSqlite(home)
      await backUp(sqlite).finally(sqlite.close)
      await using((engine) => restoreBackup(engine, scratch, filesFolder(home)))
    }
    return {
      home,
      env: { ...env, ...(url && { VIGIE_DATABASE_URL: url }) },
      using,
      content: () => using(backUp).then(() => linesOf(scratch)),
      migrate: async (statements: string[]) =>
        (await openMigrated(await openEngine(home, url), home, [...MIGRATIONS, statements])).close(),
    }
  }

  test('a migration backs up all that was there before it changes anything', async () => {
    const { home, content, migrate } = await storedWorkspace()
    const before = await content()
    await migrate(CHANGE)
    expect(linesOf(join(home, BACKUP))).toEqual(before)
    expect((await content()).join()).toContain('"subject":"moved"')
  })

  test('one that fails half-way, or cannot back up, leaves the data whole', async () => {
    const { home, content, migrate } = await storedWorkspace()
    const before = await content()
    await expect(migrate([...CHANGE, 'drop table missing'])).rejects.toThrow('missing')
    expect(await content()).toEqual(before)
    mkdirSync(join(home, `${BACKUP}.partial`))
    await expect(migrate(CHANGE)).rejects.toThrow(/directory/)
    expect(await content()).toEqual(before)
  })

  test('`vigie serve` refuses a newer format, and leaves its database and its agents’ launchers untouched', async () => {
    const { home, env, using, content, migrate } = await storedWorkspace()
    await migrate(CHANGE)
    mkdirSync(join(home, 'bin'))
    writeFileSync(join(home, 'bin/vigie'), 'the newer one')
    const state = async () => ({
      files: ['vigie.db', 'vigie.db-wal', 'bin/vigie'].map((name) => hashOf(join(home, name))),
      rows: await content(),
      schemas: await using(async ({ db }) => [await tableNames(db), await db.introspection.getSchemas()]),
    })
    const before = await state()
    const serving = execa(process.execPath, [BUILT_CLI, 'serve', '--port', '0'], {
      env,
      extendEnv: false,
      reject: false,
    })
    expect(await serving).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('written by a newer Vigie') })
    expect(await state()).toEqual(before)
  })
})
