import { lazy, type ReactNode } from 'react'
import { ManagerOffer } from '../chat/manager-offer.tsx'
import { useManager } from '../chat/manager-state.ts'
import { useHasTasks, useRepos, useWorkspace } from '../data/queries.ts'
import { Inbox } from '../inbox/inbox.tsx'
import { LaunchForm } from '../launch/launch-form.tsx'
import { AddRepo } from '../setup/repos.tsx'
import { Welcome } from '../setup/welcome.tsx'
import { t } from '../text/words.ts'
import { ReadState } from '../ui/notes.tsx'
import { useIsNarrow } from './narrow.ts'
import { useTitle } from './use-title.ts'

const ChatPage = lazy(async () => ({ default: (await import('../chat/chat-page.tsx')).ChatPage }))

export function Home(): ReactNode {
  const { data: workspace } = useWorkspace()
  const repos = useRepos()
  const hasTasks = useHasTasks()
  const manager = useManager()
  const isNarrow = useIsNarrow()
  useTitle(undefined)
  if (!repos.data || hasTasks.data === undefined) return <ReadState of={repos.data ? hasTasks : repos} />
  if (manager.isPending || !workspace) return <ReadState of={manager} />
  const hasRepo = repos.data.length > 0
  const mayWrite = workspace.person.role !== 'viewer'
  if (mayWrite && manager.data && manager.data.state !== 'off')
    return <ChatPage manager={manager.data} workspace={workspace} repos={repos.data} hasInbox={!isNarrow} />
  return (
    <>
      <div className="page-scroll">
        {hasTasks.data || !mayWrite ? <Inbox /> : <Welcome hasRepo={hasRepo} />}
        {hasRepo && mayWrite && manager.data && <ManagerOffer manager={manager.data} />}
      </div>
      {hasRepo && mayWrite && <LaunchForm workspace={workspace} repos={repos.data} />}
      {!hasRepo && mayWrite && hasTasks.data && (
        <div className="dock">
          <p className="muted">{t.setup.repoNeeded}</p>
          <AddRepo />
        </div>
      )}
    </>
  )
}
