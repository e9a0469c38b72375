import { useEffect, useState } from 'react'

const READ_AFTER_MS = 700

/** True for a moment after `identity` changes, so that a click meant for one ask does not answer the next. */
export function useJustChanged(identity: string): boolean {
  const [seen, setSeen] = useState(identity)
  useEffect(() => {
    const timer = window.setTimeout(() => setSeen(identity), READ_AFTER_MS)
    return () => window.clearTimeout(timer)
  }, [identity])
  return seen !== identity
}
