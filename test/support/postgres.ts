import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { Kysely, PostgresDialect } from 'kysely'
import pg from 'pg'
import { vi } from 'vitest'
import type { Tables } from '../../src/store/tables.ts'

const DEBIAN = '/usr/lib/postgresql'

function output(program: string, ...args: string[]) {
  return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' }).trim()
}

function configuredFolder() {
  try {
    return [output('pg_config', '--bindir')]
  } catch {
    return []
  }
}

/** The folder that holds the server's programs, or null if PostgreSQL is not installed. */
export function findPostgres(): string | null {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((one, other) => Number(other) - Number(one)) : []
  const folders = [
    ...versions.map((version) => join(DEBIAN, version, 'bin')),
    ...configuredFolder(),
    ...(process.env.PATH ?? '').split(delimiter),
  ]
  return folders.find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name)))) ?? null
}

/** A server of its own, reachable only through a socket in its temporary folder. */
export async function startPostgres() {
  const programs = findPostgres()
  if (!programs) throw new Error('PostgreSQL is not installed: install it, or put its `initdb` on the PATH.')
  // Not under TMPDIR, which may be too long for a socket's path, or closed to another user.
  const folder = mkdtempSync('/tmp/vigie-postgres-')
  // PostgreSQL refuses to run as root.
  const user =
    process.getuid?.() === 0
      ? { uid: Number(output('id', '-u', 'nobody')), gid: Number(output('id', '-g', 'nobody')) }
      : null
  if (user) chownSync(folder, user.uid, user.gid)
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C' } }
  const data = join(folder, 'data')
  execFileSync(join(programs, 'initdb'), ['-D', data, '-U', 'vigie', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options)
  const server = spawn(join(programs, 'postgres'), ['-D', data, '-k', folder, '-h', '', '-p', '5432', '-F'], {
    ...options,
    stdio: 'ignore',
  })
  const exited = once(server, 'exit')
  const address = { host: folder, port: 5432, user: 'vigie', ssl: false }
  const admin = new pg.Pool({ ...address, database: 'postgres' })
  let databases = 0

  async function stop() {
    await admin.end()
    server.kill('SIGTERM')
    await exited
    rmSync(folder, { recursive: true, force: true })
  }

  await vi
    .waitFor(() => admin.query('select 1'), { timeout: 25_000, interval: 100 })
    .catch(async (error) => {
      await stop()
      throw error
    })

  return {
    stop,
    /** Makes an empty database, and returns how to connect to it. */
    async createDatabase() {
      const database = `test_${++databases}`
      await admin.query(`create database ${database}`)
      return () => new Kysely<Tables>({ dialect: new PostgresDialect({ pool: new pg.Pool({ ...address, database }) }) })
    },
  }
}
