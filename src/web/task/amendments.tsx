import type { ReactNode } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { t } from '../text/words.ts'
import { Section } from '../ui/section.tsx'
import { Time } from '../ui/time.tsx'

export function Amendments({ amendments }: Pick<TaskDetailView, 'amendments'>): ReactNode {
  if (amendments.length === 0) return null
  return (
    <Section title={t.amendments.title}>
      <ol className="rows amendments">
        {amendments.map(({ number, text, status, statusAt }) => (
          <li key={number}>
            <span className="tag">{number}</span>
            <p className={`row-text words is-${status}`}>{text}</p>
            <span className="faint">
              {t.amendments.status[status]} <Time at={statusAt} />
            </span>
          </li>
        ))}
      </ol>
    </Section>
  )
}
