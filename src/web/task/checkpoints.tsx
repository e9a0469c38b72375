import type { ReactNode } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { shortHash } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import { Time } from '../ui/time.tsx'

function reached({ step, commit, amendments }: TaskDetailView['checkpoints'][number]): string {
  return [step, commit && shortHash(commit), amendments.length > 0 && t.checkpoints.amendments(amendments)]
    .filter(Boolean)
    .join(' · ')
}

export function Checkpoints({ checkpoints }: Pick<TaskDetailView, 'checkpoints'>): ReactNode {
  if (checkpoints.length === 0) return null
  return (
    <Fold title={t.checkpoints.title} count={checkpoints.length}>
      <ol className="timeline">
        {checkpoints.toReversed().map((checkpoint) => (
          <li key={`${checkpoint.attempt}:${checkpoint.at}`}>
            <Time at={checkpoint.at} />
            <div>
              <p>
                {t.checkpoints.attempt(checkpoint.attempt)} · {checkpoint.why}
              </p>
              <p className="faint">{reached(checkpoint)}</p>
            </div>
          </li>
        ))}
      </ol>
    </Fold>
  )
}
