import * as z from 'zod'
import type { HostedPrReading, PrKey } from '../../rules/prs/hosted.ts'
import { Refusal } from '../../rules/refusal.ts'
import { headline, text } from '../../rules/text/text.ts'
import { ForgeUnavailable, type Place } from '../hosted.ts'
import { isItemNumber, repositoryField, splitRepo } from './addresses.ts'
import type { Connection } from './connection.ts'
import { findByBranches, readPrs } from './readings.ts'
import { messageOf, parseData } from './reply.ts'

const longestTitle = 256
const longestBody = 65_536

const issue = z.object({ title: z.string(), body: z.string(), url: z.string() })

export function missing({ repo, number }: PrKey): Refusal {
  return new Refusal('missing', 'github_missing', { repo, number: String(number) })
}

export async function openPr(
  connection: Connection,
  place: Place,
  pr: { branch: string; base: string; title: string; body: string },
): Promise<HostedPrReading> {
  const { host } = connection
  const { branch, base } = pr
  const findOpen = async (): Promise<HostedPrReading | undefined> =>
    (await findByBranches(connection, place, [branch])).find(({ state }) => state === 'open' || state === 'draft')
  // GitHub would accept a second PR for a branch whose first has another base.
  const earlier = await findOpen()
  if (earlier) return earlier

  const { owner, name } = splitRepo(place.source)
  const body = {
    base,
    title: headline(pr.title, longestTitle) || branch,
    body: [...pr.body].slice(0, longestBody).join(''),
    ...(place.source === place.target
      ? { head: branch }
      : { head: `${owner}:${branch}`, head_repo: `${owner}/${name}` }),
  }
  const reply = await connection.rest('POST', place.target, 'pulls', { body })
  const message = messageOf(reply)
  if (reply.status !== 201 && !/already exists/i.test(message))
    throw new Refusal('conflict', 'github_open_refused', { branch, message })

  const created = reply.status === 201 && parseData(host, z.object({ number: z.number() }), reply.data)
  const [reading] = created ? await readPrs(connection, [{ repo: place.target, ...created }]) : [await findOpen()]
  if (!reading) throw new ForgeUnavailable(text('github_pr_not_shown', { host, branch }), null)
  return reading
}

export async function closePr(connection: Connection, key: PrKey): Promise<void> {
  const reply = await connection.rest('PATCH', key.repo, `pulls/${key.number}`, { body: { state: 'closed' } })
  if (reply.status === 404) throw missing(key)
  if (reply.status !== 200) throw new Refusal('conflict', 'github_close_refused', { message: messageOf(reply) })
}

export async function describePr(connection: Connection, key: PrKey, words: string): Promise<void> {
  const body = { body: [...words].slice(0, longestBody).join('') }
  const reply = await connection.rest('PATCH', key.repo, `pulls/${key.number}`, { body })
  if (reply.status !== 200) throw new Refusal('conflict', 'github_describe_refused', { message: messageOf(reply) })
}

export async function readIssue(connection: Connection, key: PrKey): Promise<z.infer<typeof issue>> {
  if (!isItemNumber(key.number)) throw missing(key)
  const shape = z.object({ repository: z.object({ issue: issue.nullable() }).nullable() })
  const query = `{ ${repositoryField(key.repo)} { issue(number: ${key.number}) { title body url } } }`
  const { repository } = await connection.query(shape, query, {})
  if (!repository?.issue) throw missing(key)
  return repository.issue
}
