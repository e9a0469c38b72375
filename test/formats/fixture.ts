import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFiles } from '../support/git.ts'
import { PROJECT } from '../support/sandbox.ts'
import { type StoredRepo, unpackRepo } from './checkouts.ts'
import { withDatabase } from './database.ts'

/** What a fixture's texts hold as `{{root}}`, `{{server}}` and `{{push}}`. */
export interface Places {
  root: string
  server: string
  push: string
}

/** All that is neither in the database nor an answer of the API. */
export interface World {
  madeAt: number
  tokens: Record<'owner' | 'member' | 'viewer' | 'removed' | 'task', string>
  /** An invitation that was not used, and the address of the owner's calendar. */
  links: Record<'invitation' | 'calendar', string>
  /** The tasks that go on once it is opened. */
  tasks: Record<'asking' | 'merging' | 'certifying' | 'spooling' | 'adopted', string>
  repos: StoredRepo[]
  /** By their path from the root. */
  files: Record<string, string>
}

export interface Answer {
  as: keyof World['tokens']
  path: string
  body: unknown
}

export function fixtureFolder(format: number) {
  return join(PROJECT, 'test/fixtures/workspaces', `format-${format}`)
}

function readerOf(format: number, places: Places) {
  return (name: string) =>
    readFileSync(join(fixtureFolder(format), name), 'utf8').replace(
      /\{\{(root|server|push)\}\}/g,
      (_, key) => places[key],
    )
}

/** Lays the home and its repositories out under `places.root`, as the server that made them left them. */
export function unpack(format: number, places: Places): World & { answers: Answer[] } {
  const read = readerOf(format, places)
  const world: World = JSON.parse(read('world.json'))
  const home = join(places.root, 'home')
  mkdirSync(home, { recursive: true })
  for (const repo of world.repos) unpackRepo(repo, fixtureFolder(format))
  writeFiles(places.root, world.files)
  withDatabase(home, (database) =>
    database.exec(`pragma journal_mode = wal; pragma foreign_keys = off; begin; ${read('vigie.sql')} commit`),
  )
  const answers = read('answers.jsonl').trim().split('\n')
  return { ...world, answers: answers.map((line) => JSON.parse(line)) }
}
