import type { ReactNode } from 'react'
import type { GoalDetailView } from '../../app/api.ts'
import { Fact, tokensOf } from '../task/facts.tsx'
import { formatCount, shortHash } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Time } from '../ui/time.tsx'

function managerOf({ state, busySince, pendingEvents, failedEvents }: GoalDetailView['manager']): string {
  const { managerIs, events, failed } = t.goal.facts
  return [
    managerIs[busySince ? 'busy' : state],
    pendingEvents > 0 && events(pendingEvents),
    failedEvents > 0 && failed(failedEvents),
  ]
    .filter(Boolean)
    .join(' · ')
}

export function GoalFacts({ goal }: { goal: GoalDetailView }): ReactNode {
  const { manager, endedAt } = goal
  const words = t.goal.facts
  return (
    <section className="facts" aria-label={t.facts.title}>
      <dl>
        <Fact name={t.facts.repo}>{goal.repo}</Fact>
        <Fact name={t.facts.branch}>{goal.branch}</Fact>
        <Fact name={words.head}>{goal.head && shortHash(goal.head)}</Fact>
        <Fact name={words.target}>{goal.target}</Fact>
        <Fact name={words.merge}>{words.mainMerge[goal.mainMerge]}</Fact>
        <Fact name={words.starts}>{words.autoRun[goal.autoRun ? 'on' : 'off']}</Fact>
        <Fact name={t.facts.agent}>{goal.agent}</Fact>
        <Fact name={t.facts.model}>{goal.model}</Fact>
        <Fact name={t.facts.autonomy}>{goal.autonomy !== 'default' && t.launch.autonomies[goal.autonomy]}</Fact>
        <Fact name={words.manager}>{!endedAt && managerOf(manager)}</Fact>
        <Fact name={words.patrol}>{manager.nextPatrolAt && <Time at={manager.nextPatrolAt} />}</Fact>
        <Fact name={t.facts.tokens}>
          {tokensOf(goal) ?? formatCount(0)}
          {manager.tokens > 0 && <p className="faint">{words.managersTokens(formatCount(manager.tokens))}</p>}
        </Fact>
        <Fact name={t.facts.created}>
          <Time at={goal.createdAt} />
        </Fact>
        <Fact name={words.ended}>{endedAt && <Time at={endedAt} />}</Fact>
        <Fact name={t.goal.one}>{goal.id}</Fact>
      </dl>
    </section>
  )
}
