import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { call } from '../data/api.ts'
import { t } from '../text/words.ts'
import { Note, ReadState } from '../ui/notes.tsx'
import '../styles/queue.css'

function toneOf(line: string): string | undefined {
  if (/^(diff |index |@@|\+\+\+ |--- )/.test(line)) return 'faint'
  return { '+': 'is-added', '-': 'is-removed' }[line.charAt(0)]
}

/** A ticket is never edited, so its diff is read once. */
export function TicketPatch({ id }: { id: string }): ReactNode {
  const query = useQuery({ queryKey: ['ticket', id], queryFn: () => call('GET /api/tickets/{id}', { id }) })
  if (!query.data) return <ReadState of={query} />
  if (query.data.patch === null) return <Note text={t.queue.noDiff} />
  const lines = query.data.patch.trimEnd().split('\n')
  return (
    <pre className="output ticket-patch">
      {lines.map((line, index) => (
        <span key={index} className={toneOf(line)}>
          {line}
        </span>
      ))}
    </pre>
  )
}
