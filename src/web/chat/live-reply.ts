import { useSyncExternalStore } from 'react'
import type { ReplyNews } from '../../app/api.ts'
import { createSignal } from '../data/signal.ts'

type LiveReply = Omit<ReplyNews, 'from'>

const NOTHING_YET: LiveReply = { turn: null, text: '', activity: null }
const latest = createSignal(NOTHING_YET)

/** A reply that has ended is kept, so that it stays on screen until its entry has been read. */
export function hearReply({ turn, from, text, activity }: ReplyNews): void {
  if (turn !== null) latest.set({ turn, text: latest.get().text.slice(0, from) + text, activity })
}

export function useLiveReply(turn: string): LiveReply {
  const reply = useSyncExternalStore(latest.subscribe, latest.get)
  return reply.turn === turn ? reply : NOTHING_YET
}
