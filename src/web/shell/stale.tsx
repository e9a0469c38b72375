import { WifiOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStaleSince } from '../data/live.ts'
import { formatTime } from '../text/format.ts'
import { t } from '../text/words.ts'

export function Stale(): ReactNode {
  const since = useStaleSince()
  return (
    <div role="status" className="stale">
      {since !== null && (
        <p>
          <WifiOff /> {t.shell.stale(formatTime(since))}
        </p>
      )}
    </div>
  )
}
