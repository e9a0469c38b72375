import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { databaseUrl, openEngine, openMigrated } from '../app/database.ts'
import { hostName, keepHostName } from '../app/host-name.ts'
import { filesFolder } from '../app/paths.ts'
import { Refusal } from '../rules/refusal.ts'
import { vigieHome } from '../settings/home.ts'
import { loadSettings } from '../settings/workspace-settings.ts'
import { type BackupSummary, restoreBackup, writeBackup } from '../store/backup.ts'
import { formatOf } from '../store/migrations.ts'
import { lockHome } from '../store/sqlite.ts'
import { refuseInsideSession } from './connection.ts'
import { type JsonOption, printable, show } from './output.ts'

function contents({ rows, files }: BackupSummary): string {
  return `tasks: ${rows.tasks ?? 0}, journal entries: ${rows.journal ?? 0}, delivered files: ${files}`
}

export async function backUp(file: string | undefined, options: JsonOption): Promise<void> {
  refuseInsideSession('vigie backup')
  const home = vigieHome(process.env)
  const url = databaseUrl(await loadSettings(home), process.env)
  const path = resolve(file ?? `vigie-${new Date().toISOString().replace(/[-:]|\..*/g, '')}.jsonl.gz`)
  if (existsSync(path)) throw new Refusal('conflict', 'backup_exists', { path })
  if (url === null && !existsSync(join(home, 'vigie.db')))
    throw new Refusal('missing', 'backup_nothing', { place: home })
  await mkdir(home, { recursive: true, mode: 0o700 })
  const engine = await openEngine(home, url)
  try {
    if ((await formatOf(engine.db)) === 0) throw new Refusal('missing', 'backup_nothing', { place: engine.place })
    const summary = await writeBackup(engine, path, await hostName(home), filesFolder(home)).catch(
      (error: NodeJS.ErrnoException) => {
        throw error.syscall ? new Refusal('invalid', 'backup_unwritable', { path, reason: error.code ?? '' }) : error
      },
    )
    show(options, { path, ...summary }, () => [printable(`Wrote ${path} (${contents(summary)}).`)])
  } finally {
    await engine.close()
  }
}

/** The home takes the name of the one that made the backup, and with it that one's tasks. */
export async function restore(file: string, options: JsonOption): Promise<void> {
  refuseInsideSession('vigie restore')
  const home = vigieHome(process.env)
  const url = databaseUrl(await loadSettings(home), process.env)
  const path = resolve(file)
  if (!existsSync(path)) throw new Refusal('missing', 'file_not_found', { path })
  await mkdir(home, { recursive: true, mode: 0o700 })
  const unlock = lockHome(home)
  const engine = await openEngine(home, url)
  const summary = await restoreBackup(engine, path, filesFolder(home)).catch((error: unknown) =>
    engine.close().then(() => Promise.reject(error)),
  )
  await keepHostName(home, summary.host)
  await (await openMigrated(engine, home)).close()
  unlock()
  show(options, summary, () => [
    printable(`Restored into ${engine.place} (${contents(summary)}). \`vigie\` starts it.`),
  ])
}
