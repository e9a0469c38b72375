import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { contentOf } from '../support/shell-tasks.ts'
import { adopt, askForLaunch, launch } from './agents.ts'
import { audit } from './audit.ts'
import { fileSizeLimit, smallDisk } from './disks.ts'
import { lockDatabase } from './lock-holder.ts'
import { type Rig, startRig } from './rig.ts'
import { printCounts } from './size.ts'

interface Outage {
  /** Returns how to end it. */
  begin(rig: Rig): (() => unknown) | Promise<() => unknown>
  error: { code: string; message: RegExp }
  /** What an agent is told of a report. */
  told: RegExp
}

async function goThrough(rig: Rig, { begin, error, told }: Outage) {
  const [{ id, agent, person }, outside] = await Promise.all([launch(rig), adopt(rig)])
  await agent.draft()
  await agent.ask()
  const [{ id: askId, version }] = (await person.read()).asks
  const server = rig.pid()

  const end = await begin(rig)
  const refusal = { status: 503, code: error.code, message: expect.stringMatching(error.message) }
  const telling = person.tell()
  expect(await (await fetch(`${rig.address.url}/api/health`)).json()).toMatchObject({ ok: true })
  expect(await telling).toMatchObject(refusal)
  expect(await person.amend()).toMatchObject(refusal)
  expect((await askForLaunch(rig, 'app')).error).toMatchObject(refusal)
  await expect(rig.call('POST /api/asks/{id}/answer', { id: askId, version, answer: 'No' })).rejects.toMatchObject(
    refusal,
  )
  expect((await agent.deliver()).output).toMatch(told)
  outside.turn()
  expect((await rig.call('GET /api/inbox')).lines).toMatchObject([{ taskId: id, asks: [{ id: askId }] }])
  expect(await person.read()).toMatchObject({ session: 'running', files: [], amendments: [] })

  await end()
  // It must not overtake the report that was kept.
  await agent.deliver()
  await person.answer()
  await person.tell()
  await person.seeAllSent()
  await agent.finish()
  await person.merge()
  await launch(rig)
  await expect.poll(() => audit(rig), { interval: 500 }).toEqual([])
  expect([rig.pid(), rig.loggedErrors().filter((line) => !line.includes('"type":"Outage"'))]).toEqual([server, []])
  printCounts(error.code, rig.ledger.counts())
}

const timings = { sweepEvery: '3s' }

test('a full disk refuses writes by name, acknowledges no report, and is got over', async ({ skip }) => {
  const whyNot = smallDisk.whyNot()
  if (whyNot) skip(whyNot)
  await goThrough(await startRig({ timings, mount: smallDisk.mount }), {
    begin: smallDisk.fill,
    error: { code: 'storage_full', message: /vigie\.db is full.*free some space/ },
    told: /is full.*could not be kept for later either \(ENOSPC/s,
  })
})

test('a database that cannot grow refuses writes by name, and reports wait in the spool', async ({ skip }) => {
  const whyNot = fileSizeLimit.whyNot()
  if (whyNot) skip(whyNot)
  await goThrough(await startRig({ timings }), {
    begin: fileSizeLimit.fill,
    error: { code: 'storage_failing', message: /vigie\.db cannot be written.*quota/ },
    told: /was kept/,
  })
})

/** The lock comes while a launch is half made, which must not count as its failure. */
async function lockDuringLaunch(rig: Rig) {
  const hold = join(rig.folder, 'hold')
  writeFileSync(hold, '')
  const { started } = await askForLaunch(rig, 'app')
  await rig.until('its setup', () => contentOf(`${hold}.seen`))
  const release = lockDatabase(rig.home)
  rmSync(hold)
  return async () => {
    await rig.until('its write to fail', () => rig.loggedErrors().some((line) => line.includes('launch effect')))
    release()
    await started()
  }
}

test('a locked database refuses writes by name, and reports wait in the spool', async () => {
  await goThrough(await startRig({ timings }), {
    begin: lockDuringLaunch,
    error: { code: 'storage_locked', message: /has locked .*vigie\.db.*close it/ },
    told: /was kept/,
  })
})
