import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/en.ts'
import { formatTime, shortHash } from '../text/format.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { Problem } from '../ui/notes.tsx'
import { Section } from './section.tsx'

type Pr = TaskDetailView['prs'][number]

const ICONS = { open: GitPullRequest, draft: GitPullRequestDraft, merged: GitMerge, closed: GitPullRequestClosed }

function factsOf(pr: Pr): string {
  return [
    pr.repo,
    pr.mergeCommit ? t.task.prMerged(shortHash(pr.mergeCommit)) : shortHash(pr.head),
    pr.certified ? t.task.prCertified : t.task.prUncertified,
    pr.settledAt ? formatTime(pr.settledAt) : t.task.prRead(formatTime(pr.checkedAt)),
  ].join(' · ')
}

export function Prs({ task: { id, prs } }: { task: TaskDetailView }): ReactNode {
  const { run, isBusy, error } = useAction(id)
  if (prs.length === 0) return null

  async function unlink(pr: Pr): Promise<void> {
    if (!(await confirmFirst(t.task.confirmUnlink(pr.branch), t.task.unlink))) return
    await run(() => call('DELETE /api/tasks/{id}/prs/{prId}', { id, prId: pr.id }))
  }

  return (
    <Section title={t.task.prs}>
      <ul className="rows">
        {prs.map((pr) => {
          const Icon = ICONS[pr.state]
          return (
            <li key={pr.id}>
              <Icon />
              <div className="row-text">
                <p>
                  <strong>{pr.branch}</strong> {t.task.prInto} {pr.base}{' '}
                  <span className="tag">{t.task.prState[pr.state]}</span>
                </p>
                <p className="faint">{factsOf(pr)}</p>
              </div>
              <Button tone="quiet" isOff={isBusy} onClick={() => unlink(pr)}>
                {t.task.unlink}
              </Button>
            </li>
          )
        })}
      </ul>
      <Problem error={error} />
    </Section>
  )
}
