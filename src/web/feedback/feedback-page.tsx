import { useInfiniteQuery } from '@tanstack/react-query'
import { Megaphone } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { Api } from '../../app/api.ts'
import { call, taskPath } from '../data/api.ts'
import { allItems, PAGED, useRepos, useWorkspace } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { LaunchForm } from '../launch/launch-form.tsx'
import { forAgents } from '../text/for-agents.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Dialog, DialogButtons } from '../ui/dialog.tsx'
import { Empty } from '../ui/empty.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Problem, ReadState } from '../ui/notes.tsx'
import { Page } from '../ui/page.tsx'
import { Switch } from '../ui/switch.tsx'
import { Time } from '../ui/time.tsx'
import { WebLink } from '../ui/web-link.tsx'
import { FeedbackForm } from './feedback-form.tsx'

type Feedback = Api['GET /api/feedback']['output']['items'][number]

function Handling({ at, taskId, pr }: NonNullable<Feedback['handled']>): ReactNode {
  return (
    <p className="faint tagged">
      <span>
        {t.feedback.statuses.handled} <Time at={at} />
      </span>
      {taskId && (
        <Link className="link" href={taskPath(taskId)}>
          {t.inbox.openTask}
        </Link>
      )}
      {pr && <WebLink href={pr}>{t.feedback.pr}</WebLink>}
    </p>
  )
}

/** The person reads the prompt before it leaves, since a viewer may have written the feedback. */
function Launch({ feedback: { id, author, text } }: { feedback: Feedback }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const { data: workspace } = useWorkspace()
  const { data: repos = [] } = useRepos()
  if (!workspace || repos.length === 0) return null
  const start = { draft: `feedback:${id}`, prompt: forAgents.feedback(id, author, text) }
  return (
    <>
      <Button tone="quiet" onClick={() => setOpen(true)}>
        {t.feedback.launch}
      </Button>
      {isOpen && (
        <Dialog title={t.feedback.launchFor(id)} onClose={() => setOpen(false)}>
          <LaunchForm workspace={workspace} repos={repos} start={start} />
          <DialogButtons />
        </Dialog>
      )}
    </>
  )
}

function Row({ feedback }: { feedback: Feedback }): ReactNode {
  const { id, text, author, at, handled } = feedback
  const { run, isBusy, error } = useAction(null)
  return (
    <li>
      <div className="row-text">
        <p className="words">{text}</p>
        <p className="faint">
          {t.feedback.number(id)} · {author} · <Time at={at} />
        </p>
        {handled && <Handling {...handled} />}
        <Problem error={error} />
      </div>
      <MembersOnly>
        {!handled && <Launch feedback={feedback} />}
        <Button isOff={isBusy} onClick={() => run(() => call('POST /api/feedback/{id}', { id, handled: !handled }))}>
          {handled ? t.feedback.putBack : t.feedback.markHandled}
        </Button>
      </MembersOnly>
    </li>
  )
}

export function FeedbackPage(): ReactNode {
  const [status, setStatus] = useState<'open' | 'handled'>('open')
  const query = useInfiniteQuery({
    queryKey: ['unit', 'feedback', status],
    queryFn: ({ pageParam }) => call('GET /api/feedback', { status, after: pageParam }),
    ...PAGED,
    select: allItems<Feedback>,
  })
  const items = query.data
  const filter = <Switch label={t.feedback.filter} options={t.feedback.statuses} value={status} onChange={setStatus} />
  return (
    <Page title={t.feedback.title} controls={filter}>
      <FeedbackForm />
      <ReadState of={query} />
      {items?.length === 0 && <Empty icon={Megaphone} {...t.feedback.none[status]} />}
      <ul className="rows is-wrapping">
        {items?.map((feedback) => (
          <Row key={feedback.id} feedback={feedback} />
        ))}
      </ul>
      {query.hasNextPage && <Button onClick={() => query.fetchNextPage()}>{t.showMore}</Button>}
    </Page>
  )
}
