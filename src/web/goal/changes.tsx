import { lazy, type ReactNode, Suspense } from 'react'
import type { GoalDetailView } from '../../app/api.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'

const GoalDiff = lazy(async () => ({ default: (await import('./goal-diff.tsx')).GoalDiff }))

export function Changes({ goal: { id, head, tasks } }: { goal: GoalDetailView }): ReactNode {
  if (!tasks.some(({ integration }) => integration.state === 'integrated')) return null
  return (
    <Fold title={t.goal.changes}>
      <Suspense fallback={<p className="loading">{t.loading}</p>}>
        <GoalDiff id={id} head={head} />
      </Suspense>
    </Fold>
  )
}
