import type { ReactNode } from 'react'
import { call } from '../data/api.ts'
import { useRepos } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { AddRepo, RepoList } from '../setup/repos.tsx'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Problem, ReadState } from '../ui/notes.tsx'
import { Panel } from './panel.tsx'

export function Repositories(): ReactNode {
  const repos = useRepos()
  const { run, isBusy, error } = useAction(null)

  async function forget(name: string): Promise<void> {
    if (await confirmFirst(t.settings.confirmForget(name), t.settings.forget))
      await run(() => call('DELETE /api/repos/{name}', { name }))
  }

  return (
    <>
      <Panel title={t.setup.repos} hint={t.settings.reposHint}>
        <ReadState of={repos} />
        {repos.data?.length === 0 && <p className="muted">{t.settings.noRepo}</p>}
        <RepoList
          control={(name) => (
            <MembersOnly>
              <Button tone="quiet" isOff={isBusy} onClick={() => forget(name)}>
                {t.settings.forget}
              </Button>
            </MembersOnly>
          )}
        />
        <Problem error={error} />
      </Panel>
      <MembersOnly>
        <Panel title={t.setup.addRepoTitle} hint={t.setup.addRepoWhy}>
          <AddRepo />
        </Panel>
      </MembersOnly>
    </>
  )
}
