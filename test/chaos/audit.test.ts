import { appendFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import { allTasks } from './agents.ts'
import { audit, databaseFaults } from './audit.ts'
import { type Entry, KINDS } from './ledger.ts'
import { runLoad } from './load.ts'
import { startRig } from './rig.ts'

test('the audit finds each kind of loss, once it is made for real', async () => {
  const rig = await startRig()
  await runLoad(rig, 1, () => false)
  await expect.poll(() => audit(rig), { interval: 1000 }).toEqual([])
  const first = (kind: Entry['kind']) => rig.ledger.entries.find((entry) => entry.kind === kind) as Entry
  const [draft, message, milestone] = [first('draft'), first('message'), first('milestone')]
  const path = join(rig.home, 'vigie.db')

  const unmade = KINDS.filter((kind) => kind !== 'turn').map((kind) => ({ ...first(kind), task: 'none', words: kind }))
  const denied = KINDS.filter((kind) => kind !== 'turn').map((kind): Entry => ({ ...first(kind), outcome: 'refused' }))
  const misled = (await audit(rig, [...rig.ledger.entries, ...unmade, ...denied])).join('\n')
  for (const { words } of unmade) expect(misled).toContain(`${words} is lost`)
  for (const { words } of denied) expect(misled).toContain(`${words} was refused, yet is in`)

  const tasks = await allTasks(rig)
  rmSync(join(tasks.find(({ title }) => title === draft.task)?.worktree ?? '', draft.words))
  appendFileSync(join(rig.folder, message.task, 'heard'), `${message.words}\n`)
  const database = new DatabaseSync(path)
  database.exec('pragma busy_timeout = 60000')
  database.exec(`delete from journal where state like '%${milestone.words}%'`)
  database.close()
  const { task: outside } = rig.ledger.open('turn', first('turn').task)
  process.kill((await rig.panes())[0].pid, 'SIGKILL')
  await expect
    .poll(() => audit(rig))
    .toEqual(
      expect.arrayContaining([
        `${draft.words} is lost from the worktree`,
        `${message.words} is doubled in the agent’s terminal`,
        `${milestone.words} is lost from the journal`,
        `${outside} counts 2 of 3 turns`,
        expect.stringContaining('has lost its agent'),
        expect.stringContaining('had its session closed'),
      ]),
    )

  await rig.kill()
  writeFileSync(`${path}-wal`, '')
  writeFileSync(path, Buffer.alloc(8192, 7), { flag: 'r+' })
  expect(databaseFaults(rig)).not.toEqual([])
})
