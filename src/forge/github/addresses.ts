import type { PrKey } from '../../rules/prs/hosted.ts'

export const PUBLIC_HOST = 'github.com'

/** By host, in lower case. */
export type Apis = Map<string, Api>

export interface Api {
  rest: string
  graphql: string
}

const aliases = new Map([
  ['www.github.com', PUBLIC_HOST],
  ['ssh.github.com', PUBLIC_HOST],
])

export function apisOf(hosts: Record<string, { api?: string }>): Apis {
  const apis: Apis = new Map()
  for (const [name, { api }] of Object.entries<{ api?: string }>({ [PUBLIC_HOST]: {}, ...hosts })) {
    const host = name.toLowerCase()
    const rest = (api ?? (host === PUBLIC_HOST ? 'https://api.github.com' : `https://${host}/api/v3`)).replace(
      /\/+$/,
      '',
    )
    apis.set(host, { rest, graphql: `${rest.replace(/\/v3$/, '')}/graphql` })
  }
  return apis
}

export function splitRepo(repo: string): { host: string; owner: string; name: string } {
  const [host = '', owner = '', name = ''] = repo.split('/')
  return { host, owner, name }
}

export function joinRepo(host: string, nameWithOwner: string): string {
  return `${host}/${nameWithOwner}`.toLowerCase()
}

/** GraphQL's integers have 32 bits, and one number beyond them would fail a whole batch. */
export function isItemNumber(number: number): boolean {
  return Number.isInteger(number) && number > 0 && number < 2 ** 31
}

/** The repository of an https, ssh or scp-like address. Null on any other host. */
export function parseRepoUrl(apis: Apis, address: string): string | null {
  const url = locate(apis, address.includes('://') ? address : `ssh://${address.replace(/:\/?/, '/')}`)
  const [, name] = /^\/([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url?.path ?? '') ?? []
  return url && name && address.includes(':') ? joinRepo(url.host, name) : null
}

export function parseLink(apis: Apis, link: string): (PrKey & { kind: 'pr' | 'issue' }) | null {
  const url = locate(apis, link)
  const [, name, kind, digits] = /^\/([\w-]+\/[\w.-]+)\/(pull|issues)\/(\d+)(?:\/|$)/.exec(url?.path ?? '') ?? []
  const number = Number(digits)
  if (!url || !name || !isItemNumber(number)) return null
  return { repo: joinRepo(url.host, name), number, kind: kind === 'pull' ? 'pr' : 'issue' }
}

function locate(apis: Apis, address: string): { host: string; path: string } | null {
  if (!URL.canParse(address)) return null
  const url = new URL(address)
  const names = [url.host, url.hostname].map((name) => aliases.get(name.toLowerCase()) ?? name.toLowerCase())
  const host = names.find((name) => apis.has(name))
  return host ? { host, path: url.pathname } : null
}

/** The GraphQL field for a repository. A JSON string is also a GraphQL one. */
export function repositoryField(repo: string): string {
  const { owner, name } = splitRepo(repo)
  return `repository(owner: ${JSON.stringify(owner)}, name: ${JSON.stringify(name)})`
}
