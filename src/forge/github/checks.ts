import { stripVTControlCharacters } from 'node:util'
import * as z from 'zod'
import type { HostedPrReading, PrRemark } from '../../rules/prs/hosted.ts'
import { joinRepo, repositoryField } from './addresses.ts'
import type { Connection } from './connection.ts'
import { allPages, pageInfo, pageOf } from './pages.ts'

/** A cancelled run is left out: it is mostly the sibling of one that failed. */
const failures = ['FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE']
const mostDownloads = 5
const keptWhileReading = 256 * 1024
const tailLines = 60
const tailCharacters = 4000

const check = z.object({
  id: z.string(),
  name: z.string(),
  conclusion: z.string().nullish(),
  state: z.string().optional(),
  databaseId: z.number().nullish(),
  checkSuite: z.object({ app: z.object({ slug: z.string() }).nullable() }).optional(),
  title: z.string().nullish(),
  summary: z.string().nullish(),
  text: z.string().nullish(),
})
const rollup = z.object({ statusCheckRollup: z.object({ contexts: pageOf(check) }).nullish() })
const shape = z.object({ repository: z.object({ nameWithOwner: z.string(), object: rollup.nullable() }).nullable() })

export async function failingChecks(connection: Connection, pr: HostedPrReading): Promise<PrRemark[]> {
  if (pr.checks !== 'failing') return []
  const query = `query($head: GitObjectID!, $after: String) { ${repositoryField(pr.repo)} {
    nameWithOwner
    object(oid: $head) { ... on Commit { statusCheckRollup { contexts(first: 100, after: $after) { ${pageInfo} nodes {
      ... on CheckRun { id name conclusion databaseId title summary text checkSuite { app { slug } } }
      ... on StatusContext { id name: context state summary: description }
    } } } } }
  } }`
  let { repo } = pr
  const checks = await allPages(async (after) => {
    const { repository } = await connection.query(shape, query, { head: pr.head, after })
    if (repository) repo = joinRepo(connection.host, repository.nameWithOwner)
    return repository?.object?.statusCheckRollup?.contexts
  })

  const remarks: PrRemark[] = []
  let downloads = 0
  for (const { id, name, conclusion, state, databaseId, checkSuite, title, summary, text } of checks) {
    if (!failures.includes(conclusion ?? state ?? '')) continue
    // A run of GitHub Actions has the id of its job.
    const job = checkSuite?.app?.slug === 'github-actions' && databaseId
    const log = job && downloads++ < mostDownloads ? await downloadLog(connection, repo, job) : ''
    remarks.push({ kind: 'check', id, name, log: tailOf(log || [title, summary, text].filter(Boolean).join('\n')) })
  }
  return remarks
}

/** Empty when the log has expired or cannot be fetched. It is stored on another host, which gets no token. */
async function downloadLog(connection: Connection, repo: string, job: number): Promise<string> {
  const { status, headers } = await connection.rest('GET', repo, `actions/jobs/${job}/logs`, { redirect: 'manual' })
  if (status !== 302) return ''
  try {
    const response = await fetch(String(headers.location), { signal: AbortSignal.timeout(connection.timeoutMs) })
    if (!response.ok || !response.body) return ''
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
    let end = ''
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read())
      end = (end + chunk.value).slice(-keptWhileReading)
    return end
  } catch {
    return ''
  }
}

/** Ends at the last error, since a job's clean-up follows it. */
function tailOf(log: string): string {
  const lines = stripVTControlCharacters(log)
    .trimEnd()
    .split(/\r\n|[\r\n]/)
    .map((line) => line.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /, '').replace(/[^\P{Cc}\t]/gu, ''))
  const end = lines.findLastIndex((line) => line.startsWith('##[error]')) + 1 || lines.length
  return [...lines.slice(0, end).slice(-tailLines).join('\n')].slice(-tailCharacters).join('')
}
