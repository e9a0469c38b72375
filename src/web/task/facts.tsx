import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { TaskDetailView } from '../../app/api.ts'
import { goalPath, taskPath } from '../data/api.ts'
import { useNames } from '../data/people.ts'
import { useTask } from '../data/queries.ts'
import { useGoal } from '../goal/queries.ts'
import { formatCount } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import { Time } from '../ui/time.tsx'
import { WebLink } from '../ui/web-link.tsx'
import { ControlButton } from './actions.tsx'

export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (!children) return null
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  )
}

function GoalLink({ id }: { id: string }): ReactNode {
  return (
    <Link className="link" href={goalPath(id)}>
      {useGoal(id).data?.title ?? id}
    </Link>
  )
}

function TaskLink({ id }: { id: string }): ReactNode {
  return (
    <Link className="link" href={taskPath(id)}>
      {useTask(id).data?.title ?? id}
    </Link>
  )
}

export function tokensOf({ tokens, tokenBudget }: Pick<TaskDetailView, 'tokens' | 'tokenBudget'>): string | null {
  if (tokenBudget) return t.facts.tokensOf({ used: formatCount(tokens), budget: formatCount(tokenBudget) })
  return tokens > 0 ? formatCount(tokens) : null
}

function guardOf({ guard, mayMergeAndDeploy }: TaskDetailView): string {
  return t.facts.guards[mayMergeAndDeploy ? 'trusted' : (guard ?? 'blind')]
}

export function Facts({ task }: { task: TaskDetailView }): ReactNode {
  const names = useNames()
  return (
    <section className="facts" aria-label={t.facts.title}>
      <dl>
        <Fact name={t.goal.one}>{task.goal && <GoalLink id={task.goal} />}</Fact>
        <Fact name={t.facts.parent}>{task.parent && <TaskLink id={task.parent} />}</Fact>
        <Fact name={t.facts.issue}>
          {task.issue && <WebLink href={task.issue}>#{task.issue.split('/').at(-1)}</WebLink>}
        </Fact>
        <Fact name={t.facts.owner}>{names.ofOther(task.owner)}</Fact>
        <Fact name={t.facts.follows}>{names.follows(task)}</Fact>
        <Fact name={t.facts.session}>{t.facts.sessions[task.session]}</Fact>
        <Fact name={t.facts.agent}>{task.agent}</Fact>
        <Fact name={t.facts.model}>{task.model}</Fact>
        <Fact name={t.facts.autonomy}>{task.autonomy !== 'default' && t.launch.autonomies[task.autonomy]}</Fact>
        <Fact name={t.facts.guard}>{guardOf(task)}</Fact>
        <Fact name={t.facts.attempt}>{task.attempt > 1 && task.attempt}</Fact>
        <Fact name={t.facts.tokens}>{tokensOf(task)}</Fact>
        <Fact name={t.facts.repo}>{task.repo}</Fact>
        <Fact name={t.facts.branch}>{task.branch}</Fact>
        <Fact name={t.facts.base}>{task.base}</Fact>
        <Fact name={t.facts.dependsOn}>
          {task.dependsOn.length > 0 && task.dependsOn.map((id) => <TaskLink key={id} id={id} />)}
        </Fact>
        <Fact name={t.facts.due}>{task.dueAt && <Time at={task.dueAt} />}</Fact>
        <Fact name={t.facts.created}>
          <Time at={task.createdAt} />
        </Fact>
        <Fact name={t.facts.active}>{task.activeAt && <Time at={task.activeAt} />}</Fact>
      </dl>
      <Fold title={t.facts.place}>
        <dl className="is-stacked">
          <Fact name={t.facts.id}>{task.id}</Fact>
          <Fact name={t.facts.host}>{task.host}</Fact>
          <Fact name={t.facts.worktree}>{task.worktree}</Fact>
          <Fact name={t.facts.transcript}>{task.transcript}</Fact>
        </dl>
      </Fold>
      <ControlButton task={task} />
    </section>
  )
}
