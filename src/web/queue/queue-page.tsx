import { useQuery } from '@tanstack/react-query'
import { FileText, Pin, Ticket } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { QueueView } from '../../app/api.ts'
import { AskList } from '../asks/ask-list.tsx'
import { call } from '../data/api.ts'
import { useInbox } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { formatTime } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { Empty } from '../ui/empty.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Note, Problem, ReadState } from '../ui/notes.tsx'
import { Page } from '../ui/page.tsx'
import { Section } from '../ui/section.tsx'
import { TicketRow } from './ticket-row.tsx'
import { WaveReport } from './wave-report.tsx'
import '../styles/queue.css'

function QueueAsks(): ReactNode {
  const { lines = [], earlier = [] } = useInbox().data ?? {}
  const asks = [...lines, ...earlier].find(({ subject }) => subject.kind === 'commit_queue')?.asks ?? []
  return <AskList asks={asks} place="task" />
}

function AlsoWaiting({ entries, owedPins }: QueueView): ReactNode {
  if (entries.length + owedPins.length === 0) return null
  return (
    <Section title={t.queue.alsoWaiting}>
      <ul className="rows">
        {entries.map(({ repo, path, count, changes }) => (
          <li key={`${repo}/${path}`}>
            <FileText />
            <p className="row-text">
              {path} <span className="faint">{[repo, t.queue.entries(count), ...changes].join(' · ')}</span>
            </p>
          </li>
        ))}
        {owedPins.map(({ repo, on }) => (
          <li key={`${repo} ${on}`}>
            <Pin />
            <p className="row-text">
              {t.queue.pinOf(on)} <span className="faint">{repo}</span>
            </p>
          </li>
        ))}
      </ul>
    </Section>
  )
}

export function QueuePage(): ReactNode {
  const query = useQuery({ queryKey: ['unit', 'queue'], queryFn: () => call('GET /api/queue') })
  const { run, isBusy, error } = useAction(null)
  const [pushed, setPushed] = useState('')
  const queue = query.data

  async function endDay(): Promise<void> {
    if (!(await confirmFirst(t.queue.endDayFirst, t.queue.endDay))) return
    setPushed('')
    await run(() => call('POST /api/waves', { trigger: 'end-of-day' }))
  }

  async function push(): Promise<void> {
    if (!(await confirmFirst(t.queue.pushFirst, t.queue.push))) return
    setPushed('')
    await run(async () => {
      const outcome = await call('POST /api/queue/push')
      setPushed(outcome.pushed.map(({ repo, remote }) => t.queue.pushed({ repo, remote })).join(' '))
    })
  }

  const controls = (
    <>
      {queue?.endOfDayAt && <span className="faint">{t.queue.nextWave(formatTime(queue.endOfDayAt))}</span>}
      <MembersOnly>
        <div className="queue-buttons">
          <Button isOff={isBusy} onClick={endDay}>
            {t.queue.endDay}
          </Button>
          <Button isOff={isBusy} onClick={push}>
            {t.queue.push}
          </Button>
        </div>
      </MembersOnly>
    </>
  )
  return (
    <Page title={t.queue.title} controls={controls} className="queue">
      <ReadState of={query} />
      <Problem error={error} />
      {pushed && <Note text={pushed} />}
      <QueueAsks />
      {queue?.tickets.length === 0 && <Empty icon={Ticket} title={t.queue.none} hint={t.queue.howTo} />}
      {queue && queue.tickets.length > 0 && (
        <Section title={t.queue.tickets}>
          <ol className="rows">
            {queue.tickets.map((ticket) => (
              <TicketRow key={ticket.id} ticket={ticket} />
            ))}
          </ol>
        </Section>
      )}
      {queue && <AlsoWaiting {...queue} />}
      {queue && queue.waves.length > 0 && (
        <Section title={t.queue.waves}>
          {queue.waves.map((wave, index) => (
            <WaveReport key={wave.id} wave={wave} startsOpen={index === 0} />
          ))}
        </Section>
      )}
    </Page>
  )
}
