import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { call } from '../data/api.ts'
import { FileCard } from '../diff/file-card.tsx'
import { t } from '../text/words.ts'
import { Note, ReadState } from '../ui/notes.tsx'
import '../styles/diff.css'

export function GoalDiff({ id, head }: { id: string; head: string | null }): ReactNode {
  const query = useQuery({ queryKey: ['diff', id, head], queryFn: () => call('GET /api/goals/{id}/diff', { id }) })
  const diff = query.data
  if (!diff) return <ReadState of={query} />
  return (
    <div className="stack">
      {diff.files.length === 0 && <p className="nothing">{t.diff.none}</p>}
      {diff.omittedFiles > 0 && <Note text={t.diff.omitted(diff.omittedFiles)} />}
      <ul>
        {diff.files.map((file) => (
          <FileCard key={file.path} file={file} head={diff.head} comments={[]} />
        ))}
      </ul>
    </div>
  )
}
