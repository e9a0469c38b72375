import * as z from 'zod'
import { askGit, records } from '../../host/git.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Place } from '../hosted.ts'
import { type Apis, joinRepo, parseRepoUrl, repositoryField, splitRepo } from './addresses.ts'
import type { Connection } from './connection.ts'
import { shortMemory } from './memory.ts'

export interface Remote {
  name: string
  url: string
  /** The repository that it fetches from, and the one that it pushes to. */
  repo: string
  pushRepo: string
}

interface Places {
  /** Under their present names, where a rename has been seen. */
  remotes(repoPath: string): Promise<Remote[]>
  remotesOf(repoPath: string): Promise<string[]>
  placeOf(repoPath: string): Promise<Place | null>
}

const named = z.object({ nameWithOwner: z.string() })
const lineage = z.object({
  repository: named.extend({ parent: named.extend({ parent: named.nullable() }).nullable() }).nullable(),
})

export function createPlaces(apis: Apis, connectionTo: (repo: string) => Connection, now: () => number): Places {
  const recall = shortMemory<string[]>(now)
  const presentNames = new Map<string, string>()
  const present = (repo: string): string => presentNames.get(repo) ?? repo

  /** The repository's present name, then what it was forked from, nearest first. Empty if it cannot be seen. */
  async function lineageOf(repo: string): Promise<string[]> {
    const fields = 'nameWithOwner parent { nameWithOwner parent { nameWithOwner } }'
    const { repository } = await connectionTo(repo).query(lineage, `{ ${repositoryField(repo)} { ${fields} } }`, {})
    const line = [repository, repository?.parent, repository?.parent?.parent]
    const names = line.flatMap((one) => (one ? [joinRepo(splitRepo(repo).host, one.nameWithOwner)] : []))
    if (names[0]) presentNames.set(repo, names[0])
    return names
  }

  return {
    async remotes(repoPath) {
      return (await readRemotes(apis, repoPath)).map((remote) => ({ ...remote, repo: present(remote.repo) }))
    },
    async remotesOf(repoPath) {
      const repos = (await readRemotes(apis, repoPath)).flatMap(({ repo, pushRepo }) => [repo, pushRepo])
      return [...new Set([...repos, ...repos.map(present)])]
    },
    async placeOf(repoPath) {
      const remotes = await readRemotes(apis, repoPath)
      const [remote] = remotes
      if (!remote) return null
      const [source = remote.pushRepo, ...ancestors] = await recall(remote.pushRepo, async () => {
        const names = await lineageOf(remote.pushRepo)
        if (names.length === 0) throw new Refusal('missing', 'github_repo_missing', { repo: remote.pushRepo })
        return names
      })
      const upstream = remotes.find(({ name }) => name === 'upstream')?.repo
      // Only a fork of a fork has a choice. An `upstream` outside the line cannot take the PR.
      const [chosen] = upstream && ancestors.length > 1 ? await recall(upstream, () => lineageOf(upstream)) : []
      return {
        target: ancestors.find((repo) => repo === chosen) ?? ancestors[0] ?? source,
        source,
        remote: remote.name,
      }
    },
  }
}

/** As configured, before `insteadOf`. The one to push to comes first. */
async function readRemotes(apis: Apis, repoPath: string): Promise<Remote[]> {
  const pattern = '^remote\\.(pushdefault|.*\\.(url|pushurl))$'
  const entries = records(await askGit(repoPath, ['config', '-z', '--get-regexp', pattern])).map((entry) =>
    entry.split('\n'),
  )
  const valuesOf = (key: string): string[] => entries.flatMap(([name, value = '']) => (name === key ? [value] : []))
  const names = new Set(entries.flatMap(([key = '']) => /^remote\.(.*)\.url$/.exec(key)?.[1] ?? []))
  const remotes = [...names].flatMap((name) => {
    const [url = ''] = valuesOf(`remote.${name}.url`)
    const [pushUrl = url] = valuesOf(`remote.${name}.pushurl`)
    const repo = parseRepoUrl(apis, url)
    return repo ? [{ name, url, repo, pushRepo: parseRepoUrl(apis, pushUrl) ?? repo }] : []
  })
  const pushDefault = valuesOf('remote.pushdefault').at(-1)
  const rank = ({ name }: Remote): number =>
    name === pushDefault ? 0 : name === 'origin' ? 1 : name === 'upstream' ? 3 : 2
  return remotes.sort((a, b) => rank(a) - rank(b))
}
