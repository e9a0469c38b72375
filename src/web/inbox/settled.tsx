import { type ReactNode, useRef } from 'react'
import { Link } from 'wouter'
import type { InboxView } from '../../app/api.ts'
import { KindIcon } from '../asks/kind-icon.tsx'
import { call, taskPath } from '../data/api.ts'
import { useCanWrite, useNames } from '../data/people.ts'
import { useAction } from '../data/use-action.ts'
import { useSteadyRows } from '../steady/use-steady-rows.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/notes.tsx'
import { Time } from '../ui/time.tsx'

type SettledAsk = InboxView['settled'][number]

function SettledLine({ ask, isGone }: { ask: SettledAsk; isGone: boolean }): ReactNode {
  const { id, version, taskId, name, ending } = ask
  const { run, isBusy, error } = useAction(taskId)
  const canWrite = useCanWrite()
  const names = useNames()
  if (!ending) return null
  const outcome = [
    ending.answer && `“${ending.answer}”`,
    ending.why,
    ending.answer && names.ofOther(ending.person),
    ending.provisional && t.inbox.provisional,
  ]
  return (
    <li className="settled-line" data-row>
      <KindIcon kind={ask.kind} />
      <div>
        <p className="settled-ask">
          <strong>{taskId ? <Link href={taskPath(taskId)}>{name}</Link> : name}</strong> {ask.title}
        </p>
        <p className="faint words">
          <Time at={ending.at} /> · {outcome.filter(Boolean).join(', ')}
        </p>
        {ending.evidence && (
          <p className="faint words">
            {t.inbox.evidence}: {ending.evidence}
          </p>
        )}
        <Problem error={error} />
      </div>
      {ending.reopenable && canWrite && (
        <Button isOff={isBusy || isGone} onClick={() => run(() => call('POST /api/asks/{id}/reopen', { id, version }))}>
          {t.inbox.reopen}
        </Button>
      )}
    </li>
  )
}

export function Settled({ asks }: { asks: SettledAsk[] }): ReactNode {
  const list = useRef<HTMLUListElement>(null)
  const rows = useSteadyRows(list, asks, ({ id }) => id)
  return (
    <ul ref={list}>
      {rows.map(({ key, item, isGone }) => (
        <SettledLine key={key} ask={item} isGone={isGone} />
      ))}
    </ul>
  )
}
