import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from 'lucide-react'
import type { ReactNode } from 'react'
import type { GoalDetailView, TaskDetailView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { formatTime, shortHash } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Problem } from '../ui/notes.tsx'
import { Section } from '../ui/section.tsx'
import { WebLink } from '../ui/web-link.tsx'

type TasksPr = TaskDetailView['prs'][number]
type Pr = NonNullable<GoalDetailView['pr']> & Partial<TasksPr>

const ICONS = { open: GitPullRequest, draft: GitPullRequestDraft, merged: GitMerge, closed: GitPullRequestClosed }

function factsOf(pr: Pr): string {
  return [
    pr.repo,
    pr.number !== null && `${pr.branch} ${t.task.prInto} ${pr.base}`,
    pr.mergeCommit ? t.task.prMerged(shortHash(pr.mergeCommit)) : shortHash(pr.head),
    pr.certified !== undefined && (pr.certified ? t.task.prCertified : t.task.prUncertified),
    pr.settledAt ? formatTime(pr.settledAt) : !pr.stale && t.task.prRead(formatTime(pr.checkedAt)),
  ]
    .filter(Boolean)
    .join(' · ')
}

function Name({ pr: { number, url, title, branch, base } }: { pr: Pr }): ReactNode {
  if (number === null) {
    return (
      <span>
        <strong>{branch}</strong> {t.task.prInto} {base}
      </span>
    )
  }
  return (
    <strong>
      <WebLink href={url ?? undefined}>
        #{number} {title}
      </WebLink>
    </strong>
  )
}

function Tags({ pr: { state, enqueued, checks, conflicts } }: { pr: Pr }): ReactNode {
  return (
    <>
      <span className="tag">{enqueued ? t.task.prEnqueued : t.task.prState[state]}</span>
      {checks !== 'none' && (
        <span className={checks === 'failing' ? 'tag is-failed' : 'tag'}>{t.task.prChecks[checks]}</span>
      )}
      {conflicts && <span className="tag is-failed">{t.task.prConflicts}</span>}
    </>
  )
}

export function PrRow({ pr, children }: { pr: Pr; children?: ReactNode }): ReactNode {
  const Icon = ICONS[pr.state]
  return (
    <li>
      <Icon />
      <div className="row-text">
        <p className="tagged">
          <Name pr={pr} /> <Tags pr={pr} />
        </p>
        <p className="faint">
          {factsOf(pr)}
          {pr.stale && <strong className="muted"> · {t.task.prStale(formatTime(pr.checkedAt))}</strong>}
        </p>
      </div>
      {children}
    </li>
  )
}

export function Prs({ task: { id, prs } }: { task: TaskDetailView }): ReactNode {
  const { run, isBusy, error } = useAction(id)
  if (prs.length === 0) return null

  async function unlink(pr: TasksPr): Promise<void> {
    if (!(await confirmFirst(t.task.confirmUnlink(pr.branch), t.task.unlink))) return
    await run(() => call('DELETE /api/tasks/{id}/prs/{prId}', { id, prId: pr.id }))
  }

  return (
    <Section title={t.task.prs}>
      <ul className="rows">
        {prs.map((pr) => (
          <PrRow key={pr.id} pr={pr}>
            <MembersOnly>
              <Button tone="quiet" isOff={isBusy} onClick={() => unlink(pr)}>
                {t.task.unlink}
              </Button>
            </MembersOnly>
          </PrRow>
        ))}
      </ul>
      <Problem error={error} />
    </Section>
  )
}
