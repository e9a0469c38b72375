import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { stepStatus } from '../../transcript/steps.ts'
import { requestOpened, requestResolved, toolCallEnded } from './dialogs.ts'
import type { Live } from './live.ts'
import { itemSchema } from './requests.ts'
import type { Push } from './rpc.ts'
import { noteUnreadCall } from './unread.ts'

const OUTPUT_NOTED_EVERY_MS = 1000
/** The terminal names a new thread in its title a moment after the server has told of it. */
const MOVE_WITHIN_MS = 2000
/** Items that are the model's own words, or words for it. Any other is a tool at work. */
const WORDS = new Set(['userMessage', 'hookPrompt', 'agentMessage', 'reasoning', 'plan', 'subAgentActivity'])

const paramsSchema = z.object({
  threadId: z.string().default(''),
  requestId: z.union([z.number(), z.string()]).optional(),
  item: itemSchema
    .extend({
      server: z.string().nullish(),
      tool: z.string().nullish(),
      error: z.object({ message: z.string() }).nullish().catch(null),
    })
    .optional(),
  plan: z.array(z.object({ step: z.string(), status: z.string() })).optional(),
})

type Params = z.infer<typeof paramsSchema>

/** Output leaves no line until its command ends. A file stands in for it, and counts like any background output. */
async function noteBackgroundOutput(live: Live): Promise<void> {
  const { session } = live
  const task = session.task()
  if (task.turn.open || Date.now() - live.backgroundWroteAt < OUTPUT_NOTED_EVERY_MS) return
  live.backgroundWroteAt = Date.now()
  const path = join(session.folder, 'background-output')
  await writeFile(path, String(Date.now()))
  if (!task.sideFiles.some((file) => file.path === path))
    await session.observe([{ type: 'side_file', file: { path, role: 'background' } }])
}

async function itemCompleted(live: Live, { item }: Params): Promise<void> {
  if (!item) return
  live.patches.delete(item.id)
  if (item.type === 'mcpToolCall') await toolCallEnded(live, `${item.server}.${item.tool}`, item.error?.message ?? '')
  if (item.type === 'commandExecution' && live.session.task().background.length > 0) live.lookSoon()
}

/** Kept up as pushes come, not in their turn: a message must not be sent on the strength of an old one. */
function notePause(live: Live, method: string, { threadId, item }: Params): void {
  if (method === 'item/started' && item && !WORDS.has(item.type)) live.betweenTools.delete(threadId)
  // Usage is told once a reply's tools have all returned, just before the model is called again.
  if (method !== 'turn/started' && method !== 'thread/tokenUsage/updated') return
  live.betweenTools.add(threadId)
  const { session, thread } = live
  const hasMail = session.task().messages.some(({ status, wakes, send }) => status === 'waiting' && wakes && !send)
  if (hasMail && threadId === thread?.id) session.deliverAtPause().catch(session.warn)
}

async function handle(live: Live, method: string, params: Params): Promise<void> {
  const { threadId, requestId, item, plan } = params
  switch (method) {
    case 'thread/started':
      live.expectsMoveUntil = Date.now() + MOVE_WITHIN_MS
      return live.lookSoon()
    case 'thread/status/changed':
    case 'thread/closed':
      return live.lookSoon()
    case 'serverRequest/resolved':
      return requestId === undefined ? undefined : requestResolved(live, requestId)
    case 'item/started':
      if (item?.type === 'fileChange') live.patches.set(item.id, item)
      return
    case 'item/completed':
      return itemCompleted(live, params)
    case 'item/commandExecution/outputDelta':
      return noteBackgroundOutput(live)
    case 'turn/plan/updated': {
      if (!plan || threadId !== live.thread?.id) return
      const steps = plan.map(({ step, status }) => ({ text: step, status: stepStatus(status) }))
      return live.session.observe([{ type: 'steps', steps }])
    }
  }
}

export function onPush(live: Live, push: Push): void {
  const { id, method } = push
  const params = paramsSchema.safeParse(push.params).data
  if (id !== undefined) live.inTurn(() => requestOpened(live, id, push)).catch(live.session.warn)
  else if (params) {
    notePause(live, method, params)
    if (method === 'item/completed')
      live.inTurn(() => noteUnreadCall(live.session, push.params)).catch(live.session.warn)
    live.inTurn(() => handle(live, method, params)).catch(live.session.warn)
  }
}
