import type { ReactNode } from 'react'
import type { JournalEntryView, TaskDetailView } from '../../app/api.ts'
import { useNames } from '../data/people.ts'
import { useJournal } from '../data/queries.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Fold } from '../ui/fold.tsx'
import { ReadState } from '../ui/notes.tsx'
import { Section } from '../ui/section.tsx'
import { Time } from '../ui/time.tsx'
import { Message } from './message.tsx'
import { type Moment, timeline } from './timeline.ts'

/** Entries that say little without their evidence. */
const WITH_EVIDENCE = /^journal_(typed|refused|voided|reopened|pr_closed|worktree_kept|report_dropped)$/

/** Whatever the manager does is shown with its grounds. */
function showsEvidence({ code, by }: JournalEntryView): boolean {
  return by === 'manager' || WITH_EVIDENCE.test(code)
}

function Told({ moment, taskId }: { moment: Moment; taskId: string }): ReactNode {
  const names = useNames()
  if (moment.type === 'message') return <Message taskId={taskId} message={moment.message} />
  const [text, detail] =
    moment.type === 'files'
      ? [t.task.delivered(moment.names.length), moment.names.join(', ')]
      : [moment.entry.text, showsEvidence(moment.entry) && moment.entry.evidence]
  const other = moment.type === 'entry' && names.ofOther(moment.entry.person)
  return (
    <div>
      <p className="words">
        {text} {other && <span className="faint">· {other}</span>}
      </p>
      {detail && <p className="words faint">{detail}</p>}
    </div>
  )
}

function Journal({ entries }: { entries: JournalEntryView[] }): ReactNode {
  const names = useNames()
  return (
    <ol className="timeline">
      {entries.map(({ number, at, by, person, text, evidence }) => (
        <li key={number}>
          <Time at={at} />
          <div>
            <p className="words">
              {text} <span className="faint">· {names.ofActor(by, person)}</span>
            </p>
            {evidence && <p className="words path">{evidence}</p>}
          </div>
        </li>
      ))}
    </ol>
  )
}

export function Activity({ task }: { task: TaskDetailView }): ReactNode {
  const journal = useJournal(task.id)
  const entries = journal.data ?? []
  return (
    <>
      <Section title={t.task.activity}>
        <ReadState of={journal} />
        <ol className="timeline">
          {timeline(task, entries)
            .toReversed()
            .map((moment) => (
              <li key={moment.key}>
                <Time at={moment.at} />
                <Told moment={moment} taskId={task.id} />
              </li>
            ))}
        </ol>
      </Section>
      <Fold title={t.task.journal}>
        <Journal entries={entries} />
      </Fold>
      {journal.hasNextPage && <Button onClick={() => journal.fetchNextPage()}>{t.task.older}</Button>}
    </>
  )
}
