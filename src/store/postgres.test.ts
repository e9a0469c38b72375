import { once } from 'node:events'
import { type AddressInfo, connect, createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { withPostgres } from '../../test/support/postgres.ts'
import { openPostgres } from './postgres.ts'
import { openStore } from './store.ts'
import { currentRevision } from './task-queries.ts'

const postgres = withPostgres()

/** Passes everything on, but can cut the connection at the next commit: before the database gets it, or after. */
async function startCutter(port: number) {
  const cutter = { port: 0, next: null as 'before' | 'after' | null }
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1')
    for (const [one, other] of [
      [near, far],
      [far, near],
    ])
      one.on('error', () => undefined).on('close', () => other.end())
    far.pipe(near)
    near.on('data', (bytes) => {
      const cut = bytes.includes('commit\0') ? cutter.next : null
      if (cut !== 'before') far.write(bytes)
      if (!cut) return
      cutter.next = null
      near.destroy()
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  cutter.port = (server.address() as AddressInfo).port
  return cutter
}

test.each([
  ['before', 2],
  ['after', 1],
] as const)('a write whose connection is cut just %s its commit is made once', async (moment, runs) => {
  const cutter = await startCutter(postgres().port)
  const url = (await postgres().createDatabase()).replace(`:${postgres().port}/`, `:${cutter.port}/`)
  const store = await openStore(await openPostgres(url))
  onTestFinished(() => store.close())
  let count = 0
  cutter.next = moment
  expect(
    await store.write(async (writing) => {
      count += 1
      return ++writing.revision
    }),
  ).toBe(1)
  expect([count, cutter.next, await currentRevision(store.db)]).toEqual([runs, null, 1])
})

test('nodes that start together migrate once and share one secret; a wrong address is one sentence, with no password', async () => {
  const url = await postgres().createDatabase()
  const stores = await Promise.all([1, 2, 3].map(async () => openStore(await openPostgres(url))))
  await Promise.all(stores.map((store) => store.close()))
  expect(new Set(stores.map(({ secret }) => secret)).size).toBe(1)
  const failure = await openPostgres(`${url.replace('vigie@', 'vigie:hunter2@')}_nope`).catch(String)
  expect(failure).toMatch(/cannot be used \(database "test_\d+_nope" does not exist\)/)
  expect(failure).not.toContain('hunter2')
})
