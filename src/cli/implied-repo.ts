import type { Call } from '../client/client.ts'
import { UsageError } from './output.ts'

/** The one that the current folder is in, or the only one. */
export async function impliedRepo(call: Call): Promise<string> {
  const { items } = await call('GET /api/repos', { limit: 1000 })
  const around = items
    .filter(({ path }) => `${process.cwd()}/`.startsWith(`${path}/`))
    .sort((one, other) => other.path.length - one.path.length)
  const repo = around[0] ?? (items.length === 1 ? items[0] : undefined)
  if (repo) return repo.name
  const names = items.map(({ name }) => name).join(', ')
  throw new UsageError(
    'repo_not_found',
    names
      ? `Say which repository with --repo: ${names}.`
      : 'There is no repository yet; add one with `vigie repo add PATH`.',
  )
}
