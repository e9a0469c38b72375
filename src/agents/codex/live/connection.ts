import { setTimeout } from 'node:timers/promises'
import { serialByKey } from '../../../host/serial.ts'
import type { SessionLink } from '../../adapter.ts'
import { connections, type Live } from './live.ts'
import { look, restoreTools } from './look.ts'
import { onPush } from './pushes.ts'
import { openRpc, socketOf } from './rpc.ts'

const FIRST_RETRY_MS = 50
const LAST_RETRY_MS = 2000

const inTurn = serialByKey()

function pause(durationMs: number, signal: AbortSignal): Promise<void> {
  return setTimeout(durationMs, undefined, { signal }).catch(() => undefined)
}

/** Resolves when the connection has ended. Returns false if there was none to be had. */
async function follow(session: SessionLink, released: AbortSignal): Promise<boolean> {
  const { id } = session.task()
  let live: Live | undefined
  let nudge = new AbortController()
  const lookSoon = (): void => nudge.abort()
  const rpc = await openRpc(socketOf(session), (push) => live && onPush(live, push)).catch(() => null)
  if (!rpc) return false
  const opened: Live = {
    session,
    rpc,
    thread: null,
    carried: null,
    subscribed: new Set(),
    requests: new Map(),
    patches: new Map(),
    expectsMoveUntil: 0,
    unexplained: new Set(),
    betweenTools: new Set(),
    answeredPlans: new Set(),
    planSeen: null,
    // Vigie may have stopped between an answer and its Esc.
    owesEsc: true,
    backgroundWroteAt: 0,
    inTurn: (work) => inTurn(id, work),
    lookSoon,
  }
  live = opened
  connections.set(id, opened)
  released.addEventListener('abort', rpc.close)
  rpc.closed.addEventListener('abort', lookSoon)
  try {
    await opened.inTurn(() => restoreTools(opened))
    while (!released.aborted && !rpc.closed.aborted) {
      nudge = new AbortController()
      const againInMs = await opened.inTurn(() => look(opened))
      await pause(againInMs, nudge.signal)
    }
  } catch (error) {
    if (!released.aborted && !rpc.closed.aborted) throw error
  } finally {
    released.removeEventListener('abort', rpc.close)
    if (connections.get(id) === opened) connections.delete(id)
    rpc.close()
  }
  return true
}

async function stayConnected(session: SessionLink, released: AbortSignal): Promise<void> {
  let retryMs = FIRST_RETRY_MS
  let lastFault = ''
  while (!released.aborted) {
    try {
      if (await follow(session, released)) retryMs = FIRST_RETRY_MS
    } catch (error) {
      if (String(error) !== lastFault) session.warn(error)
      lastFault = String(error)
    }
    await pause(retryMs, released)
    retryMs = Math.min(retryMs * 1.3, LAST_RETRY_MS)
  }
}

export function connect(session: SessionLink): () => void {
  const release = new AbortController()
  void stayConnected(session, release.signal)
  return () => release.abort()
}
