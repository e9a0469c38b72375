import { useSyncExternalStore } from 'react'

const narrow = matchMedia('(max-width: 760px)')

function watchWidth(onChange: () => void): () => void {
  narrow.addEventListener('change', onChange)
  return () => narrow.removeEventListener('change', onChange)
}

/** Whether the screen has room for only one thing at a time, as on a phone. */
export function useIsNarrow(): boolean {
  return useSyncExternalStore(watchWidth, () => narrow.matches)
}
