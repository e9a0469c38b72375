import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { registerGoal } from '../support/goals.ts'
import { send } from '../support/http.ts'
import { addPerson } from '../support/people.ts'
import { withPostgres } from '../support/postgres.ts'
import { launchScript, script } from '../support/shell-tasks.ts'
import { startVigie } from '../support/vigie.ts'

const postgres = withPostgres()

function linesOf(path: string) {
  return gunzipSync(readFileSync(path)).toString().trim().split('\n')
}

test('a workspace with history moves to PostgreSQL whole, and goes on there', async () => {
  const vigie = await startVigie()
  const viewer = await addPerson(vigie, '閲覧者', 'viewer')
  await viewer.call('POST /api/feedback', { text: 'Été “quoted” \\ 100%' })
  const done = await launchScript(vigie, script.commit('a'), 'vigie report deliver a', script.finish)
  await vigie.answer(await vigie.ask(done.id, 'merge'), 'merge')
  const goal = await registerGoal(vigie)
  const waiting = await launchScript(vigie, 'vigie report ask Which --due 2099-01-31')
  const ask = await vigie.ask(waiting.id, 'question')
  const [before, after, cut] = ['before', 'after', 'cut'].map((name) => join(vigie.folder, name))
  expect(await vigie.cli('backup', cut)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('tasks: 2') })
  expect((await vigie.cli('restore', cut)).stderr).toContain('Another Vigie')
  const history = await vigie.journal(done.id)
  await vigie.kill('SIGTERM')
  await vigie.cli('backup', before)
  expect(statSync(before).mode & 0o777).toBe(0o600)
  expect((await vigie.cli('restore', before)).stderr).toContain('is in use')

  appendFileSync(join(vigie.home, 'config.yaml'), `database: ${await postgres().createDatabase()}\n`)
  const lines = linesOf(before)
  for (const damaged of [readFileSync(before).subarray(0, -20), gzipSync(lines.toSpliced(3, 1).join('\n')), 'Hello']) {
    writeFileSync(cut, damaged)
    expect(await vigie.cli('restore', cut)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('not a whole backup'),
    })
  }
  expect(await vigie.cli('restore', before)).toMatchObject({ exitCode: 0 })
  await vigie.cli('backup', after)
  expect(linesOf(after).sort()).toEqual(lines.sort())

  await vigie.start()
  expect((await vigie.journal(done.id)).slice(0, history.length)).toEqual(history)
  expect((await viewer.call('GET /api/feedback')).items).toMatchObject([{ author: '閲覧者' }])
  const [{ sha256 }] = (await vigie.task(done.id)).files
  expect((await send(vigie.url, `GET /api/tasks/${done.id}/files/${sha256}`, vigie)).body).toBe('a\n')
  await vigie.answer(ask, 'This one')
  await expect.poll(() => vigie.heard(waiting.id)).toContain('This one')
  await goal.add('b', [script.commit('b'), script.finish])
  await goal.until({ counts: { done: 1 } })
})
