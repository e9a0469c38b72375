import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { onTestFinished } from 'vitest'

/** Takes the write lock, as a forgotten `sqlite3` shell would. Returns how to let go of it. */
export function lockDatabase(home: string) {
  const database = new DatabaseSync(join(home, 'vigie.db'))
  database.exec('pragma busy_timeout = 60000; begin immediate')
  const release = () => void (database.isOpen && database.close())
  onTestFinished(release)
  return release
}
