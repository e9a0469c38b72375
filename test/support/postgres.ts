import { afterAll, beforeAll } from 'vitest'
import { startPostgres } from '../../scripts/lib/postgres.mjs'

export type Postgres = Awaited<ReturnType<typeof startPostgres>>

/** One server for the tests of a file. */
export function withPostgres(): () => Postgres {
  let server: Postgres
  beforeAll(async () => {
    server = await startPostgres()
  }, 120_000)
  afterAll(() => server?.stop())
  return () => server
}
