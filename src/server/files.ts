import { createReadStream } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import type { Context } from 'hono'
import { getMimeType } from 'hono/utils/mime'
import type { App } from '../app/app.ts'
import { askNode } from '../app/nodes/calls.ts'
import { deliveredFilePath } from '../app/paths.ts'
import { readTask } from '../app/read-task.ts'
import { exists } from '../host/files.ts'
import { Refusal } from '../rules/refusal.ts'
import type { Task } from '../rules/tasks/task.ts'
import type { Language } from '../rules/text/language.ts'

/** Any other path is the page's to route. */
const NAMES_A_FILE = /^\/(assets\/|[^/]*\.)/
const DOWNLOAD_WITHIN_MS = 10 * 60_000

/** Plain names only, so that no path leads out of the folder. */
const PAGE_FILE = /^(\/assets)?\/[\w-]+(\.[\w-]+)+$/

export async function servePage(context: Context, folder: string, language: Language): Promise<Response> {
  const { path } = context.req
  const file = NAMES_A_FILE.test(path) ? path : '/index.html'
  const content = PAGE_FILE.test(file) ? await readFile(join(folder, file)).catch(() => null) : null
  if (!content) throw new Refusal('missing', 'route_not_found', { route: path })
  // The page loads the words of the language that it is marked with.
  const marked = file === '/index.html' && Buffer.from(String(content).replace('lang="en"', `lang="${language}"`))
  return context.body(marked || content, 200, {
    'content-type': getMimeType(file) ?? 'application/octet-stream',
    'cache-control': file.startsWith('/assets/') ? 'private, max-age=31536000, immutable' : 'no-cache',
  })
}

async function contentOf(app: App, { id, host }: Task, sha256: string): Promise<ReadableStream | null> {
  const path = deliveredFilePath(app.home, sha256)
  if (await exists(path)) return Readable.toWeb(createReadStream(path)) as ReadableStream
  const response =
    app.cluster && host !== app.host
      ? await askNode(app, host, `files/${id}/${sha256}`, undefined, DOWNLOAD_WITHIN_MS)
      : null
  return response?.ok ? response.body : null
}

/** Always a download: what an agent wrote is never rendered under Vigie's origin. */
export async function serveDeliveredFile(app: App, context: Context, id: string, sha256: string): Promise<Response> {
  const task = await readTask(app, id)
  const file = task.files.find((delivered) => delivered.sha256 === sha256)
  const content = file && (await contentOf(app, task, sha256))
  if (!file || !content) throw new Refusal('missing', 'file_not_found', { path: sha256 })
  return context.body(content, 200, {
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(file.name).replaceAll("'", '%27')}`,
  })
}
