import { Fragment, type ReactNode } from 'react'
import { Link } from 'wouter'
import type { TicketView } from '../../app/api.ts'
import { call, taskPath } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { Fold } from '../ui/fold.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Problem } from '../ui/notes.tsx'
import { Time } from '../ui/time.tsx'
import { TicketPatch } from './ticket-patch.tsx'

function Facts({ ticket }: { ticket: TicketView }): ReactNode {
  const { repo, taskId, taskTitle, dependsOn, changes, at, check } = ticket
  const depositor = taskId && (
    <Link className="link" href={taskPath(taskId)}>
      {taskTitle}
    </Link>
  )
  const facts = [
    repo,
    depositor || t.queue.byPerson,
    dependsOn.length > 0 && t.queue.after(dependsOn.join(', ')),
    changes.join(', '),
    <Time key="at" at={at} />,
    t.queue.check[check],
  ]
  return (
    <p className="ticket-facts">
      {facts.filter(Boolean).map((fact, index) => (
        <Fragment key={index}>
          {index > 0 && ' · '}
          {fact}
        </Fragment>
      ))}
    </p>
  )
}

export function TicketRow({ ticket }: { ticket: TicketView }): ReactNode {
  const { id, rank, subject, state, paths, pathCount, awaitedBy, inWave } = ticket
  const { run, isBusy, error } = useAction(null)
  async function withdraw(): Promise<void> {
    if (await confirmFirst(t.queue.withdrawFirst(id), t.queue.withdraw))
      await run(() => call('POST /api/tickets/{id}/withdraw', { id }))
  }
  return (
    <li className="ticket" aria-label={id}>
      <span className="ticket-rank" title={rank ? t.queue.rank(rank) : undefined}>
        {rank ?? '–'}
      </span>
      <div className="row-text">
        <p className="tagged">
          <span className="faint">{id}</span> <strong>{subject}</strong>
          {state !== 'queued' && <span className="tag">{t.queue.state[state]}</span>}
          {inWave && <span className="tag">{t.queue.inWave}</span>}
          {awaitedBy.length > 0 && <span className="tag">{t.queue.awaited(awaitedBy.length)}</span>}
        </p>
        <Facts ticket={ticket} />
      </div>
      <MembersOnly>
        <Button tone="quiet" isOff={isBusy || inWave} onClick={withdraw}>
          {t.queue.withdraw}
        </Button>
      </MembersOnly>
      <div className="ticket-folds">
        <Fold title={t.queue.frozen(pathCount)}>
          <ul className="path">
            {paths.map((path) => (
              <li key={path}>{path}</li>
            ))}
            {pathCount > paths.length && <li>{t.queue.morePaths(pathCount - paths.length)}</li>}
          </ul>
        </Fold>
        <Fold title={t.queue.diff} startsOpen={state === 'validating'}>
          <TicketPatch id={id} />
        </Fold>
      </div>
      <Problem error={error} />
    </li>
  )
}
