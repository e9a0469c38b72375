import type { Amendment } from '../../rules/amendments/amendments.ts'
import type { Certificate } from '../../rules/certificates/certifier.ts'
import { isCertified } from '../../rules/prs/merge-ask.ts'
import { type HostedPr, isUnmerged, type Pr } from '../../rules/prs/pr.ts'
import type { Subtask, Task } from '../../rules/tasks/task.ts'
import type { Say } from '../../rules/text/words.ts'
import type { App } from '../app.ts'
import { readTask } from '../read-task.ts'
import { iso, isoOrNull } from './format.ts'
import type { TaskDetailView } from './task-schemas.ts'

type Hosted = 'number' | 'url' | 'title' | 'enqueued' | 'checks' | 'conflicts'

/** What only a hosted forge knows of a task's or a goal's PR. */
export function viewHosted(
  hosted: Pick<HostedPr, Hosted> | null,
  isLive: boolean,
): Pick<TaskDetailView['prs'][number], Hosted> {
  return {
    number: hosted?.number ?? null,
    url: hosted?.url ?? null,
    title: hosted?.title ?? null,
    enqueued: isLive && hosted?.enqueued === true,
    checks: hosted?.checks ?? 'none',
    conflicts: isLive && hosted?.conflicts === true,
  }
}

export function viewPr(task: Task, pr: Pr): TaskDetailView['prs'][number] {
  const { id, forge, repo, branch, base, head, state, mergeCommit, hosted } = pr
  const isLive = isUnmerged(pr)
  return {
    ...{ id, forge, repo, branch, base, head, state, mergeCommit },
    ...viewHosted(hosted, isLive),
    certified: isCertified(task, pr),
    checkedAt: iso(pr.checkedAt),
    stale: isLive && hosted !== null && (task.forgeProblem !== null || task.ending !== null),
    settledAt: isoOrNull(pr.settledAt),
  }
}

export function viewCertificate(
  { verified, at, commit, commits, checks }: Certificate,
  say: Say,
): TaskDetailView['certificate'] {
  return {
    verified,
    at: iso(at),
    commit,
    commits,
    checks: checks.map((check) => ({ ...check, detail: say(check.detail) })),
  }
}

export function viewAmendment({
  number,
  text,
  by,
  at,
  status,
  statusAt,
  attempt,
}: Amendment): TaskDetailView['amendments'][number] {
  return { number, text, by: by.kind, at: iso(at), status, statusAt: iso(statusAt), attempt }
}

export async function viewSubtask(app: App, subtask: Subtask, say: Say): Promise<TaskDetailView['subtasks'][number]> {
  const { status } = await readTask(app, subtask.id)
  return { ...subtask, label: status.label, why: say(status.why) }
}
