import { serialByKey } from '../../host/serial.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { HostedForge } from '../hosted.ts'
import { apisOf, parseLink, splitRepo } from './addresses.ts'
import { failingChecks } from './checks.ts'
import { hasWriteAccess, writersComments } from './comments.ts'
import { type Connection, connect } from './connection.ts'
import { shortMemory } from './memory.ts'
import { type MergeMethod, mergePr } from './merge.ts'
import { createPlaces } from './places.ts'
import { closePr, describePr, openPr, readIssue } from './pulls.ts'
import { batchSize, findByBranches, readPrs } from './readings.ts'
import { findToken } from './token.ts'
import { fetchBase, push } from './transfer.ts'
import { readWebhook } from './webhook.ts'

interface GitHubOptions {
  env: NodeJS.ProcessEnv
  /** The Enterprise hosts. `api` is the root of the REST API, where it is not `https://HOST/api/v3`. */
  hosts: Record<string, { api?: string }>
  /** Null takes the first that the repository allows. */
  mergeMethod: MergeMethod | null
  timeoutMs: number
  now?: () => number
}

export function createGitHubForge({ env, hosts, mergeMethod, timeoutMs, now = Date.now }: GitHubOptions): HostedForge {
  const apis = apisOf(hosts)
  const connections = new Map(
    [...apis].map(([host, api]) => [
      host,
      connect(host, api, () => findToken(host, [...apis.keys()], env), { now, timeoutMs }),
    ]),
  )

  function connectionTo(repo: string): Connection {
    const { host } = splitRepo(repo)
    const connection = connections.get(host)
    if (!connection) throw new Refusal('missing', 'github_host_unknown', { host })
    return connection
  }

  const places = createPlaces(apis, connectionTo, now)
  const recallAccess = shortMemory<boolean | null>(now)
  const inTurn = serialByKey()

  return {
    batchSize,
    remotesOf: places.remotesOf,
    requireToken: async (repo) => connectionTo(repo).requireToken(),
    placeOf: places.placeOf,
    parseLink: (url) => parseLink(apis, url),
    readWebhook: (body, header, secret) => readWebhook(apis, body, header, secret),
    read: async (keys) => (keys[0] ? readPrs(connectionTo(keys[0].repo), keys) : []),
    findByBranches: async (place, branches) => findByBranches(connectionTo(place.target), place, branches),
    readIssue: async (key) => readIssue(connectionTo(key.repo), key),
    open: async (place, pr) => openPr(connectionTo(place.target), place, pr),
    close: async (key) => closePr(connectionTo(key.repo), key),
    describe: async (key, body) => describePr(connectionTo(key.repo), key, body),
    merge: (key, head) =>
      inTurn(`${key.repo}#${key.number}`, () => mergePr(connectionTo(key.repo), key, head, mergeMethod)),
    async remarks(pr) {
      const connection = connectionTo(pr.repo)
      const canWrite = (login: string): Promise<boolean | null> =>
        recallAccess(`${pr.repo} ${login}`, () => hasWriteAccess(connection, pr.repo, login))
      return [...(await failingChecks(connection, pr)), ...(await writersComments(connection, pr, canWrite))]
    },
    async push(repoPath, place, branch, commit) {
      connectionTo(place.source).requireNoLimit()
      await push(repoPath, place, branch, commit)
    },
    async fetchBase(repoPath, place, base) {
      connectionTo(place.target).requireNoLimit()
      await inTurn(repoPath, async () => fetchBase(repoPath, place, base, await places.remotes(repoPath)))
    },
  }
}
