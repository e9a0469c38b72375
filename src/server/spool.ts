import { randomUUID } from 'node:crypto'
import { readdir, readFile, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import * as z from 'zod'
import { createFileWatcher } from '../agents/transcript/watch.ts'
import type { App } from '../app/app.ts'
import { changeTask } from '../app/decide.ts'
import { routes } from '../app/operations/index.ts'
import { perform } from '../app/operations/operation.ts'
import { spoolFolder } from '../app/paths.ts'
import { coalesced } from '../app/sensors/coalesce.ts'
import { callerOf, taskToken } from '../app/tokens.ts'
import { ANSWERED_NOW, DENIED_BY_HOOK, spool } from '../client/spool.ts'
import { unlessMissing } from '../host/files.ts'
import { serialByKey } from '../host/serial.ts'
import { deniedByHook } from '../rules/guard/acts.ts'
import { Refusal } from '../rules/refusal.ts'
import { spooledReportRefused } from '../rules/tasks/reports.ts'
import { handleHook, reportContext } from './agent-requests.ts'

const inTurn = serialByKey()

const spooledSchema = z.object({ path: z.string(), headers: z.record(z.string(), z.string()), body: z.string() })
const deniedSchema = z.object({ ref: z.string(), line: z.string() })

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
  const source = await unlessMissing(readFile(file, 'utf8'))
  if (source === null) return 'done'
  const request = parse(source)
  const caller = await callerOf(app, request?.headers.authorization?.replace('Bearer ', '') ?? '')
  if (!request || caller?.kind !== 'task') {
    app.log.warn({ file }, 'dropped a spooled request that is not a task’s')
    return 'done'
  }
  if (heldUp.has(caller.id)) return 'kept'
  const { path, headers, input } = request
  const route = routes.find((candidate) => candidate.path === path && candidate.declared.access === 'task')
  const keptAt = Number.parseInt(basename(file), 10) || null
  const denied = path === DENIED_BY_HOOK ? deniedSchema.safeParse(input).data : undefined
  try {
    if (denied) await changeTask(app, caller.id, (change) => deniedByHook(change, denied))
    else if (route)
      await perform(app, route.declared, { caller, input, keptAt, ...reportContext((name) => headers[name]) })
    else await handleHook(app, caller, { payload: input, ticket: null, replayed: true, signal: app.closing }, keptAt)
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

async function keptFiles(app: App): Promise<string[]> {
  const folder = spoolFolder(app.home)
  const names = ((await unlessMissing(readdir(folder))) ?? []).filter((name) => name.endsWith('.json'))
  return names.sort().map((name) => join(folder, name))
}

async function replayEach(app: App, files: string[]): Promise<void> {
  const heldUp = new Set<string>()
  for (const file of files) {
    await inTurn(file, async () => {
      if ((await replay(app, file, heldUp)) === 'done') await rm(file, { force: true })
    })
  }
}

async function replayAll(app: App): Promise<void> {
  await replayEach(app, await keptFiles(app))
}

/** For a tool call that met an outage, as `vigie report` would do by itself. Returns whether it was kept. */
export function keepReport(app: App, taskId: string, tool: string, input: unknown, reportId: string | null): boolean {
  if (ANSWERED_NOW.includes(tool)) return false
  const headers = { authorization: `Bearer ${taskToken(app, taskId)}`, 'x-vigie-report': reportId ?? randomUUID() }
  try {
    spool(spoolFolder(app.home), { path: `/api/report/${tool}`, headers, body: JSON.stringify(input) })
    return true
  } catch {
    return false
  }
}

/** To be awaited before a task's report, which must not overtake one that was kept during an outage. */
export async function replayEarlierReports(app: App, taskId: string): Promise<void> {
  const own: string[] = []
  for (const file of await keptFiles(app)) {
    const request = parse((await unlessMissing(readFile(file, 'utf8'))) ?? '')
    if (request?.headers.authorization === `Bearer ${taskToken(app, taskId)}`) own.push(file)
  }
  await replayEach(app, own)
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
