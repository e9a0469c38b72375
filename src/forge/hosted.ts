import type { HostedPrReading, PrKey, PrRemark } from '../rules/prs/hosted.ts'
import type { Text } from '../rules/text/text.ts'

/** The forge cannot be asked just now: an outage, a refused token, or a rate limit. */
export class ForgeUnavailable extends Error {
  readonly why: Text
  /** No call is made before then, where the forge named a time. */
  readonly retryAt: number | null

  constructor(why: Text, retryAt: number | null) {
    super(why.code)
    this.why = why
    this.retryAt = retryAt
  }
}

/** Where a checkout's PRs go. Each repository is written `host/owner/name`, in lower case. */
export interface Place {
  /** The repository that PRs are opened on: for a fork, its parent. */
  target: string
  /** The repository that branches are pushed to. */
  source: string
  /** The git remote for `source`. */
  remote: string
}

export type HostedMerge =
  { result: 'merged'; commit: string } | { result: 'enqueued' } | { result: 'refused'; why: Text }

/** A forge on the network. Any call to it may throw `ForgeUnavailable`; a lasting "no" is a `Refusal`. */
export interface HostedForge {
  /** The repositories on this forge that the checkout's remotes name. Makes no call. */
  remotesOf(repoPath: string): Promise<string[]>
  /** Throws unless there is a token for that repository's host. Makes no call. */
  requireToken(repo: string): Promise<void>
  /** Null for a checkout with no remote on this forge, which makes no call. */
  placeOf(repoPath: string): Promise<Place | null>
  /** Makes no call. */
  parseLink(url: string): (PrKey & { kind: 'pr' | 'issue' }) | null

  /** How many PRs one `read` takes. They must all be on one host. */
  batchSize: number
  /** One call. Null for a PR that does not exist, or that the token cannot see. */
  read(keys: PrKey[]): Promise<(HostedPrReading | null)[]>
  /** The PRs, in any state, whose head is one of these branches of `source`. One call a batch. A stranger's is left out. */
  findByBranches(place: Place, branches: string[]): Promise<HostedPrReading[]>
  /** The head's failing checks with the end of their logs, and the review comments of people with write access. */
  remarks(reading: HostedPrReading): Promise<PrRemark[]>
  readIssue(key: PrKey): Promise<{ title: string; body: string; url: string }>

  /** Pushes exactly that commit. It may replace only what Vigie or the task's agent pushed from this checkout. */
  push(repoPath: string, place: Place, branch: string, commit: string): Promise<void>
  /** Brings the base's remote-tracking branch up to date, from `target`. The local branch is left alone. */
  fetchBase(repoPath: string, place: Place, base: string): Promise<void>
  /** Safe to repeat: a PR that is already open for the branch is returned. */
  open(place: Place, pr: { branch: string; base: string; title: string; body: string }): Promise<HostedPrReading>
  /** Merges exactly `head`. Safe to repeat. */
  merge(key: PrKey, head: string): Promise<HostedMerge>
  close(key: PrKey): Promise<void>
  /** Replaces the PR's description. */
  describe(key: PrKey, body: string): Promise<void>

  /** The PRs and branches that a webhook concerns; null if its signature is wrong. */
  readWebhook(
    body: Buffer,
    header: (name: string) => string | undefined,
    secret: string,
  ): { prs: PrKey[]; commits: string[]; branches: string[] } | null
}
