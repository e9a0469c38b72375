import type * as z from 'zod'
import { operations } from '../../../src/app/operations/index.ts'
import { type Operation, perform } from '../../../src/app/operations/operation.ts'
import type { Reply } from '../machine/server.ts'
import { SECOND } from './timeline.ts'
import type { World } from './world.ts'

export type Route = keyof typeof operations
export type Output<R extends Route> = z.output<(typeof operations)[R]['output']>

const RETRY_MS = 20 * SECOND

/** One request of a person's, through the real operation. */
export function request<R extends Route>(world: World, route: R, input: object = {}): Promise<Reply<Output<R>>> {
  const declared: Operation = operations[route]
  return world.server.request(
    (app, { owner }) =>
      perform(app, declared, { caller: { kind: 'person', person: owner }, input }) as Promise<Output<R>>,
  )
}

/** For a request that is safe to repeat: it is made until the server replies. Null if it was refused. */
export async function insist<R extends Route>(world: World, route: R, input: object = {}): Promise<Output<R> | null> {
  for (; ; await world.time.sleep(RETRY_MS)) {
    const reply = await request(world, route, input)
    if (reply.is === 'ok') return reply.result
    if (reply.is === 'refused') return null
  }
}
