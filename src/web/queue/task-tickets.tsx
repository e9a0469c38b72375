import { Ticket } from 'lucide-react'
import { lazy, type ReactNode, Suspense } from 'react'
import { Link } from 'wouter'
import type { TaskDetailView } from '../../app/api.ts'
import { shortHash } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import { Section } from '../ui/section.tsx'

const TicketPatch = lazy(async () => ({ default: (await import('./ticket-patch.tsx')).TicketPatch }))

export function TaskTickets({ tickets }: Pick<TaskDetailView, 'tickets'>): ReactNode {
  if (tickets.length === 0) return null
  const standing = tickets.filter(({ state }) => state !== 'withdrawn' && state !== 'refused')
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
      {standing.length > 0 && (
        <Fold title={t.queue.diff}>
          <Suspense fallback={<p className="loading">{t.loading}</p>}>
            {standing.map(({ id }) => (
              <TicketPatch key={id} id={id} />
            ))}
          </Suspense>
        </Fold>
      )}
    </Section>
  )
}
