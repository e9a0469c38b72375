import { BadgeCheck, BadgeX, Check, GitCommitHorizontal, Minus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { shortHash } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import { Sentence } from '../ui/notes.tsx'
import { Time } from '../ui/time.tsx'

const RESULT_ICONS = { passed: Check, failed: X, skipped: Minus }

export function Certificate({ certificate }: { certificate: NonNullable<TaskDetailView['certificate']> }): ReactNode {
  const { verified, at, commit, commits, checks } = certificate
  return (
    <div className="certificate">
      <p className="certificate-verdict">
        {verified ? <BadgeCheck className="is-passed" /> : <BadgeX className="is-failed" />}
        <strong>{verified ? t.task.verified : t.task.refused}</strong>
        {commit && <code>{shortHash(commit)}</code>}
        <Time at={at} />
      </p>
      <ul className="ticks">
        {checks.map(({ result, detail, output }, index) => {
          const Icon = RESULT_ICONS[result]
          return (
            <li key={index}>
              <Icon className={`is-${result}`} role="img" aria-label={t.task.check[result]} />
              <div>
                <Sentence text={detail} />
                {output && (
                  <Fold title={t.task.output} startsOpen={result === 'failed'}>
                    <pre className="output">{output}</pre>
                  </Fold>
                )}
              </div>
            </li>
          )
        })}
      </ul>
      {commits.length > 0 && (
        <ul className="ticks">
          {commits.map(({ hash, subject }) => (
            <li key={hash}>
              <GitCommitHorizontal />
              <div>
                {subject} <span className="path">{shortHash(hash)}</span>
              </div>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
