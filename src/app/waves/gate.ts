import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { ToolCall } from '../../agents/adapter.ts'
import { forbiddenIn, type Write, writesIn } from '../../guard/shared-checkout.ts'
import { canonicalPath } from '../../host/files.ts'
import { isWithin } from '../../host/shared/paths.ts'
import { AGENT } from '../../rules/actor.ts'
import { callRefused } from '../../rules/guard/acts.ts'
import type { SharedCheckout, Task } from '../../rules/tasks/task.ts'
import { headline, type Text, text } from '../../rules/text/text.ts'
import { findFrozen, waitForPath } from '../../rules/waves/frozen.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { changeQueue } from './changes.ts'
import { readQueue } from './queue.ts'

type Reach = (absolute: string) => boolean

function patternOf(glob: string, isDeep: boolean): RegExp {
  const source = glob
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replaceAll('?', '[^/]')
    .replace(/\*+/g, '[^/]*')
  return new RegExp(`^${source}${isDeep ? '(/|$)' : '$'}`)
}

/** A write reaches the path itself, and the file that a link there leads to. */
async function reachOf({ path, isDeep, isPattern, isOfName }: Write): Promise<Reach> {
  const named = join(await canonicalPath(dirname(path)), basename(path))
  if (isPattern) {
    const pattern = patternOf(named, isDeep)
    return (absolute) => pattern.test(absolute)
  }
  const spellings = isOfName ? [named] : [named, await canonicalPath(path)]
  return (absolute) => spellings.some((one) => (isDeep ? isWithin(one, absolute) : one === absolute))
}

function reservedFile(checkouts: SharedCheckout[], isReached: Reach): Text | null {
  for (const { root, sharedFiles, reservedFiles } of checkouts) {
    const path = reservedFiles.find((file) => isReached(`${root}/${file}`))
    if (path) return text(sharedFiles.includes(path) ? 'tell_path_shared' : 'tell_path_of_waves', { path })
  }
  return null
}

async function judge(
  app: App,
  { id, workplace }: Task,
  { command, edits = [], folder }: ToolCall,
): Promise<Text | null> {
  const checkouts = workplace.sharing ?? []
  const here = folder ?? workplace.path
  const roots = checkouts.map(({ root }) => root)
  const [forbidden] = command === null ? [] : forbiddenIn(command, here, roots, existsSync)
  if (forbidden) return text(`tell_no_${forbidden.act}`, { command: headline(forbidden.command) })

  const plain = { isDeep: false, isPattern: false, isOfName: false }
  const writes = [...edits.map((path) => ({ ...plain, path: resolve(here, path) })), ...writesIn(command ?? '', here)]
  if (writes.length === 0) return null
  const reaches = await Promise.all(writes.map((write) => reachOf(write).catch((): Reach => () => false)))
  const isReached: Reach = (absolute) => reaches.some((reach) => reach(absolute))
  const reserved = reservedFile(checkouts, isReached)
  if (reserved || !findFrozen(await readQueue(app.store.db), isReached)) return reserved
  return changeQueue(app, (change) => {
    const frozen = findFrozen(change.unit, isReached)
    if (frozen) waitForPath(change, id, frozen)
    return frozen && text('tell_path_frozen', { path: frozen.path, id: frozen.ticket.id })
  })
}

/** Why a tool call must not run in a shared checkout, if it must not. */
export async function gateSharedCall(app: App, task: Task, call: ToolCall): Promise<Text | null> {
  const why = await judge(app, task, call)
  if (why) await changeTask(app, task.id, (change) => callRefused(change, call.ref, why), AGENT)
  return why
}
