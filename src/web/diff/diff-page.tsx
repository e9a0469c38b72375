import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { DiffView, TaskDetailView } from '../../app/api.ts'
import { taskPath } from '../data/api.ts'
import { useDiff, useTask } from '../data/queries.ts'
import { useTitle } from '../shell/use-title.ts'
import { shortHash } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Note, ReadState } from '../ui/notes.tsx'
import { UnreadPage } from '../ui/page.tsx'
import { Section } from '../ui/section.tsx'
import { CommentBox } from './comment-box.tsx'
import { FileCard } from './file-card.tsx'
import { Counts, FileList } from './file-list.tsx'
import { findChange } from './lines.ts'
import { SendForm } from './send-form.tsx'
import { type Comment, type Edit, isWritten, useComments } from './use-comments.ts'
import '../styles/diff.css'

const NO_COMMENTS: Comment[] = []

function Totals({ diff: { files, omittedFiles, from, head } }: { diff: DiffView }): ReactNode {
  const total = (count: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[count], 0)
  return (
    <p className="tagged muted">
      {t.diff.count(files.length + omittedFiles)} <Counts added={total('added')} removed={total('removed')} />{' '}
      <code>
        {shortHash(from)}..{shortHash(head)}
      </code>
    </p>
  )
}

function Outdated({ comments, onEdit }: { comments: Comment[]; onEdit: (edit: Edit) => void }): ReactNode {
  if (comments.length === 0) return null
  return (
    <Section title={t.diff.outdated}>
      <ul className="rows">
        {comments.map((comment) => (
          <li key={[comment.path, comment.side, comment.line, comment.code].join(':')}>
            <div className="row-text">
              <p className="diff-quote words">
                {comment.path}:{comment.line} <code>{comment.code}</code>
              </p>
              <CommentBox comment={comment} onEdit={onEdit} />
            </div>
          </li>
        ))}
      </ul>
    </Section>
  )
}

function Review({ task }: { task: TaskDetailView }): ReactNode {
  const query = useDiff(task)
  const latest = query.data
  // What is being read stays still until the person asks for the latest.
  const [diff, show] = useState(latest)
  if (latest && (!diff || (diff.files.length === 0 && diff !== latest))) show(latest)
  const [comments, edit] = useComments(task.id)
  const byPath = new Map<string, Comment[]>()
  for (const comment of comments) byPath.set(comment.path, [...(byPath.get(comment.path) ?? []), comment])
  const outdated = comments.filter((comment) =>
    diff?.files.every((file) => file.path !== comment.path || !findChange(file, comment)),
  )

  return (
    <>
      <header className="diff-header">
        <Link className="button quiet" href={taskPath(task.id)}>
          <ArrowLeft /> <span>{task.title}</span>
        </Link>
        <h1>{t.diff.title}</h1>
        {diff && <Totals diff={diff} />}
        <div className="diff-moved" role="status">
          {diff && latest && latest.head !== diff.head && (
            <>
              {t.diff.moved(shortHash(latest.head))} <Button onClick={() => show(latest)}>{t.diff.showLatest}</Button>
            </>
          )}
        </div>
      </header>
      <div className="page-scroll">
        <div className="diff-body">
          <ReadState of={{ data: diff, error: query.error, refetch: query.refetch }} />
          <Outdated comments={outdated} onEdit={edit} />
          {diff?.files.length === 0 && <p className="nothing">{t.diff.none}</p>}
          {diff && diff.files.length > 1 && <FileList files={diff.files} />}
          {diff && diff.omittedFiles > 0 && <Note text={t.diff.omitted(diff.omittedFiles)} />}
          <ul>
            {diff?.files.map((file) => (
              <FileCard
                key={file.path}
                file={file}
                head={diff.head}
                comments={byPath.get(file.path) ?? NO_COMMENTS}
                onEdit={edit}
              />
            ))}
          </ul>
        </div>
      </div>
      {diff && (diff.files.length > 0 || comments.length > 0) && (
        <MembersOnly>
          <SendForm
            task={task}
            head={diff.head}
            comments={comments.filter(isWritten)}
            outdated={outdated}
            onEdit={edit}
          />
        </MembersOnly>
      )}
    </>
  )
}

export function DiffPage({ id }: { id: string }): ReactNode {
  const query = useTask(id)
  useTitle(query.data && t.diff.of(query.data.title))
  if (query.data) return <Review task={query.data} />
  return <UnreadPage title={t.task.unread} query={query} />
}
