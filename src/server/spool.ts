import { readdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { createFileWatcher } from '../agents/transcript/watch.ts'
import type { App } from '../app/app.ts'
import { changeTask } from '../app/decide.ts'
import { routes } from '../app/operations/index.ts'
import { perform } from '../app/operations/operation.ts'
import { spoolFolder } from '../app/paths.ts'
import { coalesced } from '../app/sensors/coalesce.ts'
import { callerOf } from '../app/tokens.ts'
import { Refusal } from '../rules/refusal.ts'
import { spooledReportRefused } from '../rules/tasks/reports.ts'
import { handleHook, reportContext } from './agent-requests.ts'

const spooledSchema = z.object({ path: z.string(), headers: z.record(z.string(), z.string()), body: z.string() })

function parse(source: string): (Omit<z.infer<typeof spooledSchema>, 'body'> & { input: unknown }) | null {
  try {
    const { body, ...request } = spooledSchema.parse(JSON.parse(source))
    return { ...request, input: JSON.parse(body) }
  } catch {
    return null
  }
}

/** `heldUp` holds the tasks with a report that met a fault: their later ones wait, to keep their order. */
async function replay(app: App, file: string, heldUp: Set<string>): Promise<'done' | 'kept'> {
  const request = parse(await readFile(file, 'utf8'))
  const caller = await callerOf(app, request?.headers.authorization?.replace('Bearer ', '') ?? '')
  if (!request || caller?.kind !== 'task') {
    app.log.warn({ file }, 'dropped a spooled request that is not a task’s')
    return 'done'
  }
  if (heldUp.has(caller.id)) return 'kept'
  const { path, headers, input } = request
  const route = routes.find((candidate) => candidate.path === path && candidate.declared.access === 'task')
  try {
    if (route) await perform(app, route.declared, { caller, input, ...reportContext((name) => headers[name]) })
    else await handleHook(app, caller, { payload: input, ticket: null, replayed: true, signal: app.closing })
  } catch (error) {
    if (!(error instanceof Refusal)) {
      app.log.error({ err: error, task: caller.id }, 'replaying a report failed')
      heldUp.add(caller.id)
      return 'kept'
    }
    if (error.text.code !== 'task_not_found')
      await changeTask(app, caller.id, (change) => spooledReportRefused(change, error.text))
  }
  return 'done'
}

async function replayAll(app: App): Promise<void> {
  const folder = spoolFolder(app.home)
  const heldUp = new Set<string>()
  for (const name of (await readdir(folder)).filter((candidate) => candidate.endsWith('.json')).sort()) {
    const file = join(folder, name)
    if ((await replay(app, file, heldUp)) === 'done') await rm(file, { force: true })
  }
}

/** Replays what agents reported while the server was down, and what lands there from a call that just missed it. */
export async function followSpool(app: App): Promise<void> {
  await replayAll(app).catch((error: unknown) => app.log.error({ err: error }, 'replaying the spool failed'))
  const watcher = createFileWatcher()
  const replaySoon = coalesced(app, 'replaying the spool', () => replayAll(app))
  const sweeper = setInterval(replaySoon, app.settings.timings.sweepEveryMs)
  watcher.watchFolder(spoolFolder(app.home), replaySoon)
  replaySoon()
  app.closing.addEventListener('abort', () => {
    clearInterval(sweeper)
    watcher.close()
  })
}
