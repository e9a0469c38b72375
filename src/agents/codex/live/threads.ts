import * as z from 'zod'
import { marked } from '../../marker.ts'
import type { Live } from './live.ts'
import { Rejection } from './rpc.ts'

const threadSchema = z.object({
  id: z.string(),
  path: z.string().nullish(),
  parentThreadId: z.string().nullish(),
  ephemeral: z.boolean().default(false),
  /** Its first prompt. */
  preview: z.string().default(''),
  updatedAt: z.number().default(0),
  model: z.string().nullish(),
  reasoningEffort: z.string().nullish(),
  status: z.object({ type: z.string(), activeFlags: z.array(z.string()).default([]) }),
})

export type Thread = z.infer<typeof threadSchema>

export function isActive({ status }: Thread): boolean {
  return status.type === 'active'
}

export function waitsOnPerson({ status }: Thread): boolean {
  return status.activeFlags.some((flag) => flag.startsWith('waitingOn'))
}

/** For `catch`: a thread may be unloaded at any moment, or have no rollout yet. */
export function unlessRejected(error: unknown): null {
  if (error instanceof Rejection) return null
  throw error
}

async function readThread({ rpc }: Live, threadId: string): Promise<Thread> {
  return z.object({ thread: threadSchema }).parse(await rpc.call('thread/read', { threadId })).thread
}

/** Main threads and sub-agents' alike, but not the throw-away ones that make up titles. */
export async function loadedThreads(live: Live): Promise<Thread[]> {
  const { data: ids } = z.object({ data: z.array(z.string()) }).parse(await live.rpc.call('thread/loaded/list', {}))
  const threads = await Promise.all(ids.map((id) => readThread(live, id).catch(unlessRejected)))
  return threads.flatMap((thread) => (thread && !thread.ephemeral ? [thread] : []))
}

/** The model and its effort are part of a mode, and must stay what they are. */
export function inMode({ model, reasoningEffort = null }: Thread, mode: 'plan' | 'default'): object {
  const settings = { model, reasoning_effort: reasoningEffort, developer_instructions: null }
  return { collaborationMode: { mode, settings } }
}

/** The TUI shows what it is given, so no control character may be among it. */
function printable(words: string): string {
  return words.replace(/[^\P{Cc}\n\t]/gu, '')
}

/** Starts a turn, or joins the open one. The id marks the words as Vigie's doing, in the rollout. */
export async function startTurn(live: Live, threadId: string, id: string, words: string, more = {}): Promise<void> {
  const input = [{ type: 'text', text: marked(id, printable(words)), text_elements: [] }]
  await live.rpc.call('turn/start', { threadId, clientUserMessageId: `vigie:${id}`, input, ...more })
}

/** The model reads it at its next step. It starts no turn, and is no prompt in the rollout. */
export async function inject(live: Live, threadId: string, role: 'user' | 'developer', text: string): Promise<void> {
  const items = [{ type: 'message', role, content: [{ type: 'input_text', text }] }]
  await live.rpc.call('thread/inject_items', { threadId, items })
}
