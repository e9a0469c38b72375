import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { dist, root } from '../../scripts/lib/project.mjs'
import { atEnd, scratchFolder, startProcess } from './scratch.mjs'

const agent = new Agent({ keepAlive: true })

/** A home, and an environment built from nothing. */
export function createWorkspace(settings = () => ({})) {
  const folder = scratchFolder()
  const [home, bin] = [join(folder, 'home'), join(folder, 'bin')]
  for (const path of [home, bin]) mkdirSync(path)
  for (const name of ['git', 'tmux', 'sh', 'cat', 'rm', 'env'])
    symlinkSync(execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim(), join(bin, name))
  writeFileSync(join(home, 'config.yaml'), JSON.stringify({ port: 0, ...settings(folder) }))
  atEnd(() => spawnSync('tmux', ['-S', join(home, 'tmux.sock'), 'kill-server']))
  return { folder, home, env: { PATH: bin, HOME: folder, LANG: 'C.UTF-8', VIGIE_HOME: home } }
}

/** A repository in the workspace’s folder, with one commit. */
export function createRepo({ folder, env }, name = 'repo') {
  const repo = join(folder, name)
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid']
  execFileSync('git', ['init', '--quiet', '--initial-branch=main', repo], { env })
  execFileSync('git', [...identity, 'commit', '--quiet', '--allow-empty', '--message', 'Start'], { env, cwd: repo })
  return repo
}

function firstOutput(child) {
  const failed = once(child, 'exit').then(([status]) => Promise.reject(new Error(`A server ended with ${status}.`)))
  return Promise.race([once(child.stdout, 'data'), failed])
}

export async function startVigie({ home, env }) {
  const child = startProcess(process.execPath, [join(dist, 'vigie.js'), 'serve'], { env })
  await firstOutput(child)
  return { child, ...JSON.parse(readFileSync(join(home, 'server.json'), 'utf8')) }
}

/** The baseline. It sends an event for each change to these files, and does nothing else. */
export async function startBareServer(files = []) {
  const child = startProcess(process.execPath, [join(root, 'bench/programs/bare-server.mjs'), ...files])
  return { child, url: String(await firstOutput(child)).trim() }
}

async function open({ url, token }, path, body) {
  const options = { agent, method: body ? 'POST' : 'GET', headers: { authorization: `Bearer ${token}` } }
  const [response] = await once(request(url + path, options).end(body && JSON.stringify(body)), 'response')
  if (response.statusCode >= 400) throw new Error(`${path} was refused: ${await text(response)}`)
  return response
}

/** Posts if there is a body. */
export async function call(server, path, body) {
  return JSON.parse((await text(await open(server, path, body))) || 'null')
}

/** Returns how to stop listening. */
export async function onEvents(server, listener) {
  const response = await open(server, '/api/events')
  createInterface({ input: response })
    .on('line', (line) => line.startsWith('data: ') && listener(JSON.parse(line.slice(6))))
    .on('error', () => undefined)
  return () => response.destroy()
}
