import type { ReactNode } from 'react'
import { useTitle } from '../shell/use-title.ts'
import { t } from '../text/words.ts'
import { Inbox } from './inbox.tsx'

export function InboxPage(): ReactNode {
  useTitle(t.inbox.title)
  return (
    <div className="page-scroll">
      <Inbox />
    </div>
  )
}
