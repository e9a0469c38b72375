import type { SessionLink } from '../../adapter.ts'
import type { Item, OpenRequest } from './requests.ts'
import type { RequestId, Rpc } from './rpc.ts'
import type { Thread } from './threads.ts'

export interface Policies {
  approvalPolicy: unknown
  sandbox: unknown
}

/** One connection to a task's app-server, and what it has learnt. Nothing here has to outlive it. */
export interface Live {
  session: SessionLink
  rpc: Rpc
  /** The main thread that the terminal shows. */
  thread: Thread | null
  /** Until then, the terminal may be about to show a thread that has just started. */
  expectsMoveUntil: number
  /** What the last move took along. A thread that is left before its first turn cannot tell its own. */
  carried: Policies | null
  subscribed: Set<string>
  requests: Map<RequestId, OpenRequest>
  /** File changes under way, by item. */
  patches: Map<string, Item>
  /** Threads that waited on a person at the last look, though no request had come. */
  unexplained: Set<string>
  /** Threads in which no tool has started since the model was last called. Of any other, one may be running. */
  betweenTools: Set<string>
  /** The plans that have been answered on this connection. */
  answeredPlans: Set<string>
  /** The plan whose dialog was last seen on screen. */
  planSeen: { ref: string; missingSince: number | null } | null
  /** The plan dialog may still be on screen, though its plan has been answered. */
  owesEsc: boolean
  backgroundWroteAt: number
  /** Runs work after all that was given before, so that pushes, looks and acts never interleave. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>
  lookSoon(): void
}

/** By task. */
export const connections = new Map<string, Live>()

export function liveOf(session: SessionLink): Live | undefined {
  return connections.get(session.task().id)
}
