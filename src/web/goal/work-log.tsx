import type { ReactNode } from 'react'
import type { GoalView, WorkLogEntryView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useNames } from '../data/people.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Fold } from '../ui/fold.tsx'
import { LineForm } from '../ui/line-form.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { ReadState } from '../ui/notes.tsx'
import { Section } from '../ui/section.tsx'
import { Time } from '../ui/time.tsx'
import { runsOf } from './patrol-runs.ts'
import { useWorkLog } from './queries.ts'

const LONG_EVIDENCE = 400

function NoteForm({ id }: { id: string }): ReactNode {
  return (
    <LineForm
      draft={`note:${id}`}
      taskId={null}
      label={t.goal.note}
      placeholder={t.goal.notePlaceholder}
      verb={t.goal.addNote}
      send={(text) => call('POST /api/goals/{id}/log', { id, text })}
    />
  )
}

function Entry({ entry: { at, by, person, text, evidence } }: { entry: WorkLogEntryView }): ReactNode {
  const names = useNames()
  const grounds = evidence && <p className="words faint">{evidence}</p>
  return (
    <li>
      <Time at={at} />
      <div>
        <p className="words">
          {text} {by !== 'server' && <span className="faint">· {names.ofActor(by, person)}</span>}
        </p>
        {evidence && evidence.length > LONG_EVIDENCE ? <Fold title={t.inbox.evidence}>{grounds}</Fold> : grounds}
      </div>
    </li>
  )
}

function Run({ entries }: { entries: [WorkLogEntryView, ...WorkLogEntryView[]] }): ReactNode {
  const [latest] = entries
  if (!latest.patrol) return <Entry entry={latest} />
  return (
    <li>
      <Time at={latest.at} />
      <Fold title={t.goal.patrols(entries.length)}>
        <ol className="timeline">
          {entries.map((entry) => (
            <Entry key={entry.number} entry={entry} />
          ))}
        </ol>
      </Fold>
    </li>
  )
}

export function WorkLog({ goal: { id, endedAt } }: { goal: GoalView }): ReactNode {
  const log = useWorkLog(id)
  return (
    <Section title={t.goal.log}>
      <div className="stack">
        <MembersOnly>{!endedAt && <NoteForm id={id} />}</MembersOnly>
        <ReadState of={log} />
        <ol className="timeline work-log">
          {runsOf(log.data ?? []).map((entries) => (
            <Run key={entries.at(-1)?.number} entries={entries} />
          ))}
        </ol>
        {log.hasNextPage && <Button onClick={() => log.fetchNextPage()}>{t.task.older}</Button>}
      </div>
    </Section>
  )
}
