import { Refusal, type RefusalKind } from '../../rules/refusal.ts'
import type { Text } from '../../rules/text/text.ts'
import { listNodes, type Node } from '../../store/nodes.ts'
import type { App } from '../app.ts'
import { readTask } from '../read-task.ts'

const REPLY_WITHIN_MS = 60_000
/** The longest that Node's `fetch` waits for a reply to begin. */
export const LONG_WORK_MS = 300_000
const LOOK_WITHIN_MS = 10_000

/** Its arguments and its result travel as JSON. */
type HostWork<Args extends unknown[], Result> = (app: App, ...args: Args) => Promise<Result>

export type CallReply = { result: unknown } | { refusal: { kind: RefusalKind; text: Text } }

const offered = new Map<string, HostWork<never, unknown>>()

export function unreachable({ name, url }: Pick<Node, 'name' | 'url'>): Refusal {
  return new Refusal('unavailable', 'node_unreachable', { name, url })
}

/** For a look that only improves on what is known. */
function unlessUnreachable(error: unknown): undefined {
  if (error instanceof Refusal && error.text.code === 'node_unreachable') return
  throw error
}

export async function reachableNode(app: App, name: string): Promise<Node> {
  const node = (await listNodes(app.store.db)).find((known) => known.name === name)
  if (!node || node.silent) throw unreachable({ name, url: node?.url ?? '-' })
  return node
}

export async function askNode(
  app: App,
  host: string,
  path: string,
  body?: string,
  withinMs = REPLY_WITHIN_MS,
): Promise<Response> {
  const node = await reachableNode(app, host)
  const response = await fetch(`${node.url}/node/${path}`, {
    ...(body === undefined ? {} : { method: 'POST', body }),
    headers: {
      authorization: `Bearer ${app.cluster?.token}`,
      'x-vigie-for': encodeURIComponent(host),
      connection: 'close',
    },
    redirect: 'error',
    signal: AbortSignal.timeout(withinMs),
  }).catch(() => null)
  if (!response || response.status === 401 || response.status === 403) throw unreachable(node)
  return response
}

async function callNode(app: App, host: string, name: string, args: unknown[], withinMs?: number): Promise<unknown> {
  const response = await askNode(app, host, `calls/${name}`, JSON.stringify(args), withinMs)
  if (!response.ok) throw new Error(`The node ${host} failed at ${name}: ${await response.text()}`)
  const reply = (await response.json()) as CallReply
  if ('refusal' in reply) throw new Refusal(reply.refusal.kind, reply.refusal.text.code, reply.refusal.text.params)
  // It may have written, and the caller is about to read.
  await app.cluster?.hearOthers()
  return reply.result
}

/** Work that needs one host's disk or sessions. Called on any other node, it is done there. */
export function onHost<Args extends unknown[], Result>(
  name: string,
  work: HostWork<Args, Result>,
  hostOf: NoInfer<(app: App, first: Args[0]) => string | Promise<string>>,
  withinMs?: number,
): HostWork<Args, Result> {
  offered.set(name, work)
  async function route(app: App, args: Args): Promise<Result> {
    const host = await hostOf(app, args[0])
    return host === app.host ? work(app, ...args) : (callNode(app, host, name, args, withinMs) as Promise<Result>)
  }
  return (app, ...args) => (app.cluster ? route(app, args) : work(app, ...args))
}

/** For an operation or a tool. The node that was asked has checked the caller and the input. */
export function handledOnHost<Call extends { app: App }, Input, Result>(
  name: string,
  handle: (call: Call, input: Input) => Promise<Result>,
  hostOf: (app: App, input: Input) => Promise<string>,
): (call: Call, input: Input) => Promise<Result> {
  const work = (app: App, input: Input, caller: Omit<Call, 'app'>): Promise<Result> =>
    handle({ ...caller, app } as Call, input)
  const routed = onHost(`handle-${name}`, work, hostOf, LONG_WORK_MS)
  return ({ app, ...caller }, input) => routed(app, input, caller)
}

export async function hostOfTask(app: App, id: string): Promise<string> {
  return (await readTask(app, id)).host
}

/** A fresh look at a task, which nobody waits long for. What a silent host has not read, it reads when it is back. */
export function lookOnHost<Args extends [id: string, ...unknown[]], Result>(
  name: string,
  work: HostWork<Args, Result>,
): HostWork<Args, Result | undefined> {
  const routed = onHost<Args, Result>(name, work, hostOfTask, LOOK_WITHIN_MS)
  return (app, ...args) => (app.cluster ? routed(app, ...args).catch(unlessUnreachable) : work(app, ...args))
}

/** Work that each host does for its own tasks. A silent one is left out. */
export function onEveryHost<Args extends unknown[]>(name: string, work: HostWork<Args, void>): HostWork<Args, void> {
  offered.set(name, work)
  return async (app, ...args) => {
    const others = app.cluster ? (await listNodes(app.store.db)).filter((node) => node.name !== app.host) : []
    await Promise.all([
      work(app, ...args),
      ...others.map((node) => callNode(app, node.name, name, args).catch(unlessUnreachable)),
    ])
  }
}

export async function takeCall(app: App, name: string, args: unknown): Promise<CallReply> {
  const work = offered.get(name)
  if (!work) throw new Refusal('missing', 'route_not_found', { route: name })
  await app.cluster?.hearOthers()
  try {
    return { result: await work(app, ...(args as never)) }
  } catch (error) {
    if (error instanceof Refusal) return { refusal: { kind: error.kind, text: error.text } }
    throw error
  }
}
