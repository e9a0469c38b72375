import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ForgeUnavailable } from '../forge/hosted.ts'
import { unlessMissing } from '../host/files.ts'
import { listRemotes } from '../host/refs.ts'
import { defaultBranch, readCommittedFile, resolveBase } from '../host/repository.ts'
import { Refusal } from '../rules/refusal.ts'
import { type Text, text } from '../rules/text/text.ts'
import type { Say } from '../rules/text/words.ts'
import { decode } from '../settings/decode.ts'
import { parseRepoSettings, type RepoSettings } from '../settings/repo-settings.ts'
import { listClones, listRepos, type Repo } from '../store/repos.ts'
import type { App } from './app.ts'
import { onHost } from './nodes/calls.ts'
import type { RepoView } from './views/workspace-schemas.ts'

export const SETTINGS_FILE = '.vigie.yaml'

/** This host's clone, if it has one. */
export async function repoNamed(app: App, name: string): Promise<Repo> {
  const repo = (await listRepos(app.store.db, app.host)).find((candidate) => candidate.name === name)
  if (!repo) throw new Refusal('missing', 'repo_not_found', { name })
  return repo
}

/** Read from the default branch, so that an agent cannot change its own checks. */
export async function repoSettings(root: string): Promise<RepoSettings> {
  const source = await readCommittedFile(root, await defaultBranch(root), SETTINGS_FILE)
  return parseRepoSettings(source, join(root, SETTINGS_FILE))
}

async function uncommittedSettings(root: string): Promise<Text[]> {
  const onDisk = await unlessMissing(readFile(join(root, SETTINGS_FILE)))
  if (onDisk === null) return []
  const branch = await defaultBranch(root)
  const committed = (await readCommittedFile(root, branch, SETTINGS_FILE)) ?? ''
  const plain = (source: string | Uint8Array): string => decode(source).replaceAll('\r', '').trim()
  return plain(onDisk) === plain(committed) ? [] : [text('notice_settings_uncommitted', { branch })]
}

async function missingToken({ hosted }: App, root: string): Promise<Text[]> {
  const [remote] = await hosted.remotesOf(root)
  try {
    if (remote) await hosted.requireToken(remote)
    return []
  } catch (error) {
    if (error instanceof ForgeUnavailable) return [error.why]
    throw error
  }
}

async function unknownPins(app: App, { pins }: RepoSettings): Promise<Text[]> {
  const known = (await listRepos(app.store.db)).map(({ name }) => name)
  const unknown = Object.keys(pins).filter((name) => !known.includes(name))
  return unknown.map((name) => text('pin_unknown_repo', { name }))
}

async function readClone(app: App, { name, path }: Repo): Promise<Omit<RepoView, 'warnings'> & { warnings: Text[] }> {
  const settings = await repoSettings(path)
  const { base } = await resolveBase(path, settings.base)
  const ofForge = settings.forge === 'local' || settings.checkout === 'shared' ? [] : await missingToken(app, path)
  const warnings = [...(await uncommittedSettings(path)), ...ofForge, ...(await unknownPins(app, settings))]
  return { name, path, base, shared: settings.checkout === 'shared', warnings }
}

const readRepo = onHost('readRepo', readClone, (_, { host }) => host)

/** A repository that has broken since it was added is still listed, with what is wrong. */
export async function viewRepo(app: App, repo: Repo, say: Say): Promise<RepoView> {
  const read = await readRepo(app, repo).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error
    return { name: repo.name, path: repo.path, base: null, shared: false, warnings: [error.text] }
  })
  return { ...read, warnings: read.warnings.map(say) }
}

/** Refuses a clone that could not exchange branches with the other nodes' clones of that name. */
export async function requireShareable(app: App, root: string, name: string): Promise<void> {
  const isShared = (await listClones(app.store.db)).some((clone) => clone.name === name && clone.host !== app.host)
  if (isShared && (await listRemotes(root)).length === 0) throw new Refusal('invalid', 'repo_needs_remote', { name })
}
