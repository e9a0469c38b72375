import type { Checkout } from '../../host/shared/checkout.ts'
import type { Staged } from '../../host/shared/draft.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import { headline, verbatim } from '../../rules/text/text.ts'
import { isAsListed, pathsOf, requireAsListed } from '../../rules/waves/comparison.ts'
import { isPinLine, pinText } from '../../rules/waves/pins.ts'
import { type CommitQueue, type FileChange, someOf, type Ticket } from '../../rules/waves/queue.ts'
import { asAppendix, linesBeyond } from '../../rules/waves/shared-files.ts'
import type { Made, Site, Step, Wave } from '../../rules/waves/wave.ts'
import type { Desk } from './desk.ts'

const UNKNOWN_LINES_SHOWN = 10

export interface Job {
  desk: Desk
  checkout: Checkout
  queue: CommitQueue
  wave: Wave
  site: Site
  step: Step
}

/** What one commit is to hold. */
export interface Content extends Staged, Pick<Ticket, 'message' | 'changes'>, Pick<Made, 'entries'> {}

function blobOf(side: string | null): string {
  return side?.split(' ')[1] ?? ''
}

export async function requireExpectedHead({ checkout, site }: Job, wanted: string | null): Promise<void> {
  const { root } = site
  const [{ head, branch }, operation] = [await checkout.position(), await checkout.operation()]
  if (operation) throw new Refusal('conflict', 'wave_operation', { root, operation })
  if (branch === null) throw new Refusal('conflict', 'wave_detached', { root })
  const other = [wanted, site.branch].find((name) => name !== null && name !== branch)
  if (other) throw new Refusal('conflict', 'wave_other_branch', { root, found: branch, branch: other })
  if (head !== site.head || site.branch === null)
    throw new Refusal('conflict', 'wave_head_moved', { root, expected: shortHash(site.head), found: shortHash(head) })
}

/** Only what is still as HEAD has it is written over. What an earlier try restored is left as it is. */
async function restore({ checkout, site }: Job, { files }: Ticket, source: string): Promise<void> {
  const changed = new Map((await checkout.stage(pathsOf(files))).files.map(({ path, after }) => [path, after]))
  const edited = files.filter(({ path, after }) => changed.has(path) && changed.get(path) !== after)
  if (edited.length > 0) throw new Refusal('conflict', 'restore_would_lose', { paths: someOf(pathsOf(edited)) })
  await checkout.startFrom(site.head)
  const untouched = pathsOf(files).filter((path) => !changed.has(path))
  if (untouched.length > 0) await checkout.restoreFiles(source, untouched)
}

/** A file committed by hand just as it was deposited shows no change, and would pass for one that was put back. */
async function requireNotCommitted({ checkout, site }: Job, { head, files }: Ticket): Promise<void> {
  const committed = new Set(pathsOf(await checkout.changesBetween(head, site.head)))
  const paths = pathsOf(files).filter((path) => committed.has(path))
  if (paths.length > 0) throw new Refusal('conflict', 'wave_paths_committed', { paths: someOf(paths) })
}

export async function draftTicket(job: Job, ticket: Ticket): Promise<Content> {
  const { checkout, site } = job
  await requireExpectedHead(job, ticket.branch)
  if (ticket.head !== site.head && !(await checkout.holds(ticket.branch, ticket.head)))
    throw new Refusal('conflict', 'wave_history_rewritten', { commit: shortHash(ticket.head) })
  await checkout.startFrom(site.head)
  if (ticket.restores) await restore(job, ticket, ticket.restores)
  const staged = await checkout.stage(pathsOf(ticket.files))
  if (!isAsListed(ticket.files, staged.files)) await requireNotCommitted(job, ticket)
  requireAsListed(ticket.files, staged.files, 'anybody')
  return { ...staged, message: ticket.message, changes: ticket.changes, entries: [] }
}

function requireKnownLines({ site: { repo } }: Job, path: string, unknown: string[]): void {
  if (unknown.length === 0) return
  const items = unknown.slice(0, UNKNOWN_LINES_SHOWN).map((line) => verbatim(headline(line, 200)))
  throw new Refusal('conflict', 'wave_unknown_lines', { path, repo, items })
}

/** Returns false when the repository that it pins has made no commit after all. */
export async function writePin(job: Job): Promise<boolean> {
  const { checkout, queue, site, step } = job
  const owed = queue.owedPins.find(({ repo, on }) => repo === site.repo && on === step.id)
  const path = site.pins.find(({ on }) => on === step.id)?.file
  if (!owed || !path) return false
  await requireExpectedHead(job, site.base)
  const added = linesBeyond(await checkout.readFile(path), [await checkout.readObject(`${site.head}:${path}`)])
  if (!added.every((line) => isPinLine(line, owed.on))) throw new Refusal('conflict', 'wave_own_file_changed', { path })
  await checkout.writeFile(path, pinText(owed), 'replace')
  return true
}

export async function draftSharedFiles(job: Job): Promise<Content> {
  const { desk, checkout, site, step } = job
  await requireExpectedHead(job, site.base)
  await checkout.startFrom(site.head)
  const paths = [...site.sharedFiles, ...site.pins.map(({ file }) => file)]
  const [staged, queue] = await desk.withPen(async () => [await checkout.stage(paths), await desk.read()] as const)
  const entries = queue.entries.filter(({ repo }) => repo === site.repo)
  const pins = queue.owedPins.filter(({ repo }) => repo === site.repo)
  for (const { path, before, after } of staged.files) {
    const [old = '', now = ''] = await Promise.all([before, after].map((side) => checkout.readObject(blobOf(side))))
    const pinned = site.pins.find(({ file }) => file === path)?.on
    const recorded = pinned
      ? pins.filter(({ on }) => on === pinned).map(pinText)
      : entries.filter((entry) => entry.path === path).map(({ text }) => text)
    const unknown = linesBeyond(now, [old, ...recorded])
    if (pinned && unknown.length > 0) throw new Refusal('conflict', 'wave_own_file_changed', { path })
    requireKnownLines(job, path, unknown)
  }
  const changes = [...new Set(entries.flatMap(({ change }) => change ?? []))]
  const trailers = [
    ...(changes.length > 0 ? [`Changes: ${changes.join(', ')}`] : []),
    ...pins.map(({ on, commits }) => `Pin: ${on} ${commits.at(-1)}`),
  ]
  const message = `${step.id}\n\n${trailers.join('\n')}`
  return { ...staged, message, changes, entries: entries.map(({ number }) => number) }
}

/** The ledger on disk gets its line only once the commit has landed, so a refusal leaves nothing to undo. */
async function withLedger(job: Job, content: Content): Promise<Staged & Pick<Made, 'ledgerLine'>> {
  const { checkout, wave, site, step } = job
  const { ledger: path } = site
  if (!path) return { ...content, ledgerLine: null }
  const isEdited = (await checkout.stage([path])).tree !== content.tree
  if (isEdited) throw new Refusal('conflict', 'wave_own_file_changed', { path })
  const cells = [step.id, 'committed', wave.id, content.changes.join(', ') || '-', headline(content.message)]
  const ledgerLine = `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
  const before = await checkout.readFile(path)
  const blob = await checkout.storeAs(path, before + asAppendix(before, ledgerLine))
  const line: FileChange = { path, before: null, after: `100644 ${blob}` }
  return { ...(await checkout.stageAs([line])), ledgerLine }
}

/** Makes the commit, and moves no branch. */
export async function makeCommit(job: Job, content: Content): Promise<Made> {
  const { checkout, site } = job
  const { tree, files, ledgerLine } = await withLedger(job, content)
  if (site.check) await checkout.check(site.check)
  const { message, hasRun } = await checkout.runHooks(content.message)
  if (site.check || hasRun) requireAsListed(files, (await checkout.reread()).files, 'hooks')
  const commit = await checkout.commit(tree, message)
  await checkout.awaitIndex()
  return { commit, parent: site.head, files, ledgerLine, entries: content.entries }
}
