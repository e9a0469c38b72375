import type { Octokit } from '@octokit/core'
import { text } from '../../rules/text/text.ts'
import { ForgeUnavailable } from '../hosted.ts'
import type { Reply } from './reply.ts'

export interface Call {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH'
  url: string
  body?: object
  redirect?: 'manual'
}

const apiVersion = '2022-11-28'
const ignore = (): void => {}
const silence = { debug: ignore, info: ignore, warn: ignore, error: ignore }

let loaded: Promise<Octokit> | undefined

/** One request. Octokit's errors hold its headers, so none of them leaves this function. */
export async function send(
  host: string,
  secret: string,
  { method, url, body, redirect }: Call,
  timeoutMs: number,
): Promise<Reply> {
  loaded ??= import('@octokit/core').then((core) => new core.Octokit({ userAgent: 'vigie', log: silence }))
  const octokit = await loaded
  const signal = AbortSignal.timeout(timeoutMs)
  const headers = { authorization: `Bearer ${secret}`, 'x-github-api-version': apiVersion }
  const outcome: { response?: Reply; cause?: { cause?: { code?: string } } } = await octokit
    .request({ method, url, headers, ...(body && { data: body }), request: { signal, redirect, log: silence } })
    .then(
      (response) => ({ response }),
      (error) => error,
    )

  if (signal.aborted) throw new ForgeUnavailable(text('github_timed_out', { host }), null)
  const { response } = outcome
  if (response && response.status < 500) return response
  const cause = response ? `status ${response.status}` : (outcome.cause?.cause?.code ?? 'no connection')
  throw new ForgeUnavailable(text('github_unreachable', { host, cause }), null)
}
