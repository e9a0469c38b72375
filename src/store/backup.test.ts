import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../test/support/scratch.ts'
import { newPerson } from '../app/people.ts'
import { restoreBackup, writeBackup } from './backup.ts'
import { addPerson, listPeople } from './people.ts'
import { openSqlite } from './sqlite.ts'
import { openStore } from './store.ts'

test('Unicode’s line separators come back from a backup, and never end one of its lines', async () => {
  const [folder, from, to] = [scratchFolder(), await openSqlite(scratchFolder()), await openSqlite(scratchFolder())]
  onTestFinished(async () => void (await Promise.all([from.close(), to.close()])))
  const person = newPerson('owner', 'One\u2028two\\\u2029three', 'owner')
  await addPerson((await openStore(from)).db, person)
  const path = join(folder, 'backup.gz')
  await writeBackup(from, path, 'here', folder)
  expect(gunzipSync(readFileSync(path)).toString()).not.toMatch(/[\u2028\u2029]/)
  await restoreBackup(to, path, folder)
  expect(await listPeople(to.db)).toEqual([person])
})
