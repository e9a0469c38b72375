import { Ticket } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { TaskDetailView } from '../../app/api.ts'
import { Section } from '../task/section.tsx'
import { t } from '../text/en.ts'
import { shortHash } from '../text/format.ts'

export function TaskTickets({ tickets }: Pick<TaskDetailView, 'tickets'>): ReactNode {
  if (tickets.length === 0) return null
  return (
    <Section title={t.queue.tickets}>
      <ul className="rows">
        {tickets.map(({ id, subject, state, pathCount, commit }) => (
          <li key={id}>
            <Ticket />
            <p className="row-text">
              <Link className="link" href="/queue">
                {id}
              </Link>{' '}
              {subject} <span className="faint">{t.queue.paths(pathCount)}</span>
            </p>
            {commit && <span className="path">{shortHash(commit)}</span>}
            <span className={`tag ${state === 'refused' ? 'is-failed' : ''}`}>{t.queue.state[state]}</span>
          </li>
        ))}
      </ul>
    </Section>
  )
}
