import { useEffect } from 'react'
import { useInbox, useLineCount } from '../data/queries.ts'
import { formatCount } from '../text/format.ts'
import { t } from '../text/words.ts'

/** The title starts with how many things need the person: `count`, or else the inbox's lines. */
export function useTitle(name: string | undefined, count?: number): void {
  const lineCount = useLineCount()
  const shown = count ?? lineCount
  useEffect(() => {
    document.title = `${shown > 0 ? `(${formatCount(shown)}) ` : ''}${name ? `${name} · ` : ''}${t.name}`
  }, [name, shown])
}

/** The same count, on the icon of the installed app. */
export function useAppBadge(): void {
  const isKnown = useInbox().data !== undefined
  const count = useLineCount()
  useEffect(() => {
    // A browser refuses while the page is not installed, or may not notify.
    if (isKnown && 'setAppBadge' in navigator) navigator.setAppBadge(count).catch(() => undefined)
  }, [isKnown, count])
}
