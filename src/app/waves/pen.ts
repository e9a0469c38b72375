import { serialByKey } from '../../host/serial.ts'
import { pathsInRepository } from '../../host/shared/paths.ts'
import { readText, writeText } from '../../host/shared/text-files.ts'
import type { Actor } from '../../rules/actor.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Place } from '../../rules/waves/plan.ts'
import type { Entry } from '../../rules/waves/queue.ts'
import {
  asAppendix,
  entryWritten,
  forgetEntries,
  highestChange,
  linesBeyond,
  recordEntry,
  reserveChange,
} from '../../rules/waves/shared-files.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import type { Transaction } from '../transaction.ts'
import { applyToQueue, changeQueue } from './changes.ts'
import { inCheckout } from './places.ts'
import { readQueue } from './queue.ts'

const inTurn = serialByKey()

/** Returns why it cannot be written, and then forgets it. */
async function write(app: App, { number, root, path, text, offset }: Entry): Promise<Refusal | null> {
  try {
    const content = await readText(root, path)
    const isThere = linesBeyond(text, [content.slice(offset ?? 0)]).length === 0
    if (!isThere) await writeText(root, path, asAppendix(content, text), 'append')
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    await changeQueue(app, (change) => forgetEntries(change, [number]))
    return error
  }
  await changeQueue(app, (change) => entryWritten(change, number))
  return null
}

async function writeRecorded(app: App): Promise<Refusal | null> {
  let failure: Refusal | null = null
  for (const entry of (await readQueue(app.store.db)).entries)
    if (entry.offset !== null) failure = await write(app, entry)
  return failure
}

/** One writer at a time. It first writes what a crash left recorded and unwritten. */
export function withPen<Result>(app: App, work: () => Promise<Result>): Promise<Result> {
  return inTurn(app.home, async () => {
    await writeRecorded(app)
    return work()
  })
}

export async function sharedFileAt(place: Place, from: string, written: string): Promise<string> {
  const [path = ''] = place.sharedFiles.includes(written)
    ? [written]
    : await pathsInRepository(place.root, from, [written])
  if (place.sharedFiles.includes(path)) return path
  throw new Refusal('invalid', 'shared_not_shared', { path, paths: place.sharedFiles.join(', ') || '-' })
}

export interface Writer {
  actor: Actor
  /** False for a call that has been applied before. */
  isNew?(transaction: Transaction): Promise<boolean>
}

type NewEntry = Pick<Entry, 'path' | 'text' | 'change'>

async function append(app: App, { repo, root }: Place, entry: NewEntry, { actor, isNew }: Writer): Promise<void> {
  const { length: offset } = await readText(root, entry.path)
  await decide(app, async (transaction) => {
    if (isNew && !(await isNew(transaction))) return
    await applyToQueue(transaction, actor, (change) => recordEntry(change, { ...entry, repo, root, offset }))
  })
  const failure = await writeRecorded(app)
  if (failure) throw failure
}

export function appendEntry(app: App, place: Place, entry: NewEntry, writer: Writer): Promise<void> {
  return withPen(app, () => append(app, place, entry, writer))
}

/** Owns lines that are in the file already, or appends them if they are not. With no text, owns all unknown lines. */
export function recordLines(
  app: App,
  place: Place,
  { path, text, change }: Omit<NewEntry, 'text'> & { text: string | null },
  actor: Actor,
): Promise<string> {
  const { repo, root } = place
  return withPen(app, async () => {
    const committed = await inCheckout(app, root, (checkout) => checkout.readObject(`HEAD:${path}`))
    const entries = (await readQueue(app.store.db)).entries.filter((one) => one.repo === repo && one.path === path)
    const unknown = linesBeyond(await readText(root, path), [committed, ...entries.map((one) => one.text)])
    const words = text ?? unknown.join('\n')
    if (!words) throw new Refusal('conflict', 'shared_nothing_unknown', { path })
    const entry = { path, text: words, change }
    if (linesBeyond(words, unknown).length > 0) await append(app, place, entry, { actor })
    else await changeQueue(app, (queue) => recordEntry(queue, { ...entry, repo, root, offset: null }), actor)
    return words
  })
}

export async function reserveChangeId(app: App, place: Place, actor: Actor): Promise<string> {
  const { root, sharedFiles, ledger, changePrefix } = place
  const contents = await Promise.all([...sharedFiles, ...(ledger ? [ledger] : [])].map((path) => readText(root, path)))
  const highest = highestChange(changePrefix, contents)
  return changeQueue(app, (change) => reserveChange(change, changePrefix, highest), actor)
}
