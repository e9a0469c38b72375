import { type ReactNode, useSyncExternalStore } from 'react'
import { createSignal } from '../data/signal.ts'
import { formatAge, formatTime, formatWholeTime } from '../text/format.ts'

const TICK_MS = 20_000

const now = createSignal(Date.now())
window.setInterval(() => now.set(Date.now()), TICK_MS)

function Stamp({ at, words }: { at: string; words: string }): ReactNode {
  return (
    <time dateTime={at} title={formatWholeTime(at)}>
      {words}
    </time>
  )
}

export function Time({ at }: { at: string }): ReactNode {
  return <Stamp at={at} words={useSyncExternalStore(now.subscribe, () => formatTime(at))} />
}

export function Age({ at }: { at: string }): ReactNode {
  return <Stamp at={at} words={useSyncExternalStore(now.subscribe, () => formatAge(at, now.get()))} />
}
