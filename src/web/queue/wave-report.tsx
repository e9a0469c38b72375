import { Check, CircleDashed, Minus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { WaveView } from '../../app/api.ts'
import { formatTime, shortHash } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'

const MARKS = {
  committed: [Check, 'is-passed'],
  written: [Check, 'is-passed'],
  unchanged: [Minus, 'is-skipped'],
  refused: [X, 'is-failed'],
  not_reached: [CircleDashed, 'is-skipped'],
} as const

function Verdict({ kind, id, repo, subject, verdict, commit }: WaveView['verdicts'][number]): ReactNode {
  const [Icon, tone] = MARKS[verdict]
  const name = { ticket: `${id} ${subject}`, pin: t.queue.pinOf(id), shared: t.queue.sharedFiles }[kind]
  return (
    <li>
      <Icon className={tone} role="img" aria-label={t.queue.verdict[verdict]} />
      <div>
        {name} <span className="faint">{repo}</span>{' '}
        {commit ? (
          <span className="path">{shortHash(commit)}</span>
        ) : (
          <span className="faint">· {t.queue.verdict[verdict]}</span>
        )}
      </div>
    </li>
  )
}

export function WaveReport({ wave, startsOpen }: { wave: WaveView; startsOpen: boolean }): ReactNode {
  const { id, trigger, startedAt, endedAt, verdicts, stoppedBecause, remaining } = wave
  const outcome = endedAt ? stoppedBecause && t.queue.stopped : t.queue.underWay
  const title = [id, t.queue.trigger[trigger], formatTime(startedAt), outcome].filter(Boolean).join(' · ')
  return (
    <Fold title={title} startsOpen={startsOpen}>
      <div className="wave-report">
        <ul className="ticks">
          {verdicts.map((verdict, index) => (
            <Verdict key={index} {...verdict} />
          ))}
        </ul>
        {stoppedBecause && <pre className="output">{stoppedBecause}</pre>}
        <p className="faint">{remaining.map(({ repo, count }) => t.queue.remaining({ repo, count })).join(' · ')}</p>
      </div>
    </Fold>
  )
}
