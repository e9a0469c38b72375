import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { delimiter, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import pg from 'pg'

const DEBIAN = '/usr/lib/postgresql'

function output(program, ...args) {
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
function findPostgres() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((one, other) => Number(other) - Number(one)) : []
  const folders = [
    ...versions.map((version) => join(DEBIAN, version, 'bin')),
    ...configuredFolder(),
    ...(process.env.PATH ?? '').split(delimiter),
  ]
  return folders.find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name)))) ?? null
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

/** A server of its own, on loopback. Unless it is `durable`, it never waits for the disk. */
export async function startPostgres({ durable = false } = {}) {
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
  const port = await freePort()
  const urlOf = (database) => `postgres://vigie@127.0.0.1:${port}/${database}`
  let server
  let databases = 0

  async function administer(query) {
    const admin = new pg.Client(urlOf('postgres')).on('error', () => undefined)
    await admin.connect()
    await admin.query(query).finally(() => admin.end())
  }

  async function start() {
    const settings = ['-D', data, '-k', folder, '-h', '127.0.0.1', '-p', String(port), ...(durable ? [] : ['-F'])]
    server = spawn(join(programs, 'postgres'), settings, { ...options, stdio: 'ignore' })
    for (const giveUpAt = Date.now() + 60_000; ; await setTimeout(100)) {
      const failure = await administer('select 1').catch((error) => error)
      if (!failure) return
      if (Date.now() > giveUpAt) throw failure
    }
  }

  /** With no checkpoint and no farewell, as in a crash. */
  async function crash() {
    if (server.exitCode !== null || server.signalCode !== null) return
    server.kill('SIGQUIT')
    await once(server, 'exit')
  }

  async function stop() {
    await crash()
    rmSync(folder, { recursive: true, force: true })
  }

  await start().catch((error) => stop().then(() => Promise.reject(error)))
  return {
    start,
    crash,
    stop,
    port,
    /** Makes an empty database, and returns its address. */
    async createDatabase() {
      const database = `test_${++databases}`
      await administer(`create database ${database}`)
      return urlOf(database)
    },
  }
}
