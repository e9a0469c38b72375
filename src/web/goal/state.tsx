import type { ReactNode } from 'react'
import type { GoalView, TaskView } from '../../app/api.ts'
import { t } from '../text/words.ts'
import { LabelIcon } from '../ui/label-icon.tsx'

/** The task label whose shape and colour it borrows. */
function labelOf({ needsYou, execution, progress }: GoalView): TaskView['label'] {
  if (progress === 'completed') return 'done'
  if (execution === 'aborted') return 'abandoned'
  if (needsYou) return 'needs_you'
  return execution === 'paused' ? 'session_closed' : 'working'
}

export function GoalIcon({ goal }: { goal: GoalView }): ReactNode {
  return <LabelIcon label={labelOf(goal)} />
}

export function GoalState({ goal }: { goal: GoalView }): ReactNode {
  const { execution, progress, why } = goal
  const state = t.goal.state[execution === 'active' || progress === 'completed' ? progress : execution]
  const label = labelOf(goal)
  const name = label === 'needs_you' && execution === 'active' ? t.label.needs_you : state
  return (
    <span>
      <strong className={`is-${label}`}>{name}</strong>
      {why !== name && ` · ${why}`}
    </span>
  )
}
