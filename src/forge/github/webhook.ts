import { createHmac, timingSafeEqual } from 'node:crypto'
import * as z from 'zod'
import type { HostedForge } from '../hosted.ts'
import { type Apis, parseRepoUrl } from './addresses.ts'

const numbered = z.object({ number: z.number() })
const run = z.object({ head_sha: z.string(), pull_requests: z.array(numbered.nullable()).nullable() })

/** The parts of every event that Vigie has a use for. */
const event = z
  .object({
    repository: z.object({ html_url: z.string() }),
    pull_request: numbered.extend({ head: z.object({ ref: z.string(), sha: z.string() }) }),
    issue: numbered.extend({ pull_request: z.object({}).optional() }),
    check_run: run,
    check_suite: run,
    workflow_run: run,
    sha: z.string(),
    ref: z.string(),
  })
  .partial()

export function readWebhook(
  apis: Apis,
  ...[body, header, secret]: Parameters<HostedForge['readWebhook']>
): ReturnType<HostedForge['readWebhook']> {
  const expected = Buffer.from(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`)
  const given = Buffer.from(header('x-hub-signature-256') ?? '')
  if (!secret || given.length !== expected.length || !timingSafeEqual(given, expected)) return null

  const { repository, pull_request: pr, issue, sha, ref, ...runs } = parse(body, header('content-type'))
  const repo = parseRepoUrl(apis, repository?.html_url ?? '')
  if (!repo) return { prs: [], commits: [], branches: [] }
  // The run of a fork's PR lists no PR, and is matched by its commit.
  const check = runs.check_run ?? runs.check_suite ?? runs.workflow_run
  const prs = [pr, issue?.pull_request && issue, ...(check?.pull_requests ?? [])]
  return {
    prs: prs.flatMap((one) => (one ? [{ repo, number: one.number }] : [])),
    commits: [pr?.head.sha, check?.head_sha, sha].filter((commit) => commit !== undefined),
    branches: [pr?.head.ref, /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1]].filter((branch) => branch !== undefined),
  }
}

/** A webhook is sent as a form unless its owner chose JSON. One that cannot be read concerns nothing. */
function parse(body: Buffer, contentType = ''): z.infer<typeof event> {
  const isForm = contentType.startsWith('application/x-www-form-urlencoded')
  try {
    return event.parse(
      JSON.parse(isForm ? (new URLSearchParams(body.toString()).get('payload') ?? '') : body.toString()),
    )
  } catch {
    return {}
  }
}
