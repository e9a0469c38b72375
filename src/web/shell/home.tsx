import type { ReactNode } from 'react'
import { useHasTasks, useRepos, useWorkspace } from '../data/queries.ts'
import { Inbox } from '../inbox/inbox.tsx'
import { LaunchForm } from '../launch/launch-form.tsx'
import { AddRepo } from '../setup/repos.tsx'
import { Welcome } from '../setup/welcome.tsx'
import { t } from '../text/en.ts'
import { ReadState } from '../ui/notes.tsx'
import { useTitle } from './use-title.ts'

export function Home(): ReactNode {
  const { data: workspace } = useWorkspace()
  const repos = useRepos()
  const hasTasks = useHasTasks()
  useTitle(undefined)
  if (!repos.data || hasTasks.data === undefined) return <ReadState of={repos.data ? hasTasks : repos} />
  const hasRepo = repos.data.length > 0
  return (
    <>
      <div className="page-scroll">{hasTasks.data ? <Inbox /> : <Welcome hasRepo={hasRepo} />}</div>
      {hasRepo && workspace && <LaunchForm workspace={workspace} repos={repos.data} />}
      {!hasRepo && hasTasks.data && (
        <div className="dock">
          <p className="muted">{t.setup.repoNeeded}</p>
          <AddRepo />
        </div>
      )}
    </>
  )
}
