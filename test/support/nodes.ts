import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { git, makeRepo } from './git.ts'
import type { Postgres } from './postgres.ts'
import { scratchFolder } from './scratch.ts'
import { startVigie, type Vigie } from './vigie.ts'

export function nameOf(node: Vigie) {
  return readFileSync(join(node.home, 'host'), 'utf8').trim()
}

/** Nodes of one new workspace, each with its own home, tmux socket and clone of one bare remote. */
export async function startNodes(postgres: Postgres, count: number, config = {}, start = startVigie) {
  const folder = scratchFolder()
  const remote = join(folder, 'remote.git')
  git(makeRepo(folder), 'clone', '--quiet', '--bare', '.', remote)
  const database = await postgres.createDatabase()
  const nodes: Vigie[] = []
  for (let index = 0; index < count; index++)
    nodes.push(await start({ cloneOf: remote, config: { database, ...config } }))
  const named = (name: string) => nodes.find((node) => nameOf(node) === name) as Vigie
  return { nodes, remote, named, database }
}
