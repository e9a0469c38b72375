import type { ReactNode } from 'react'
import type { Api } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAdoptable } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Problem, ReadState } from '../ui/notes.tsx'
import { Time } from '../ui/time.tsx'

export type Outcome = Api['POST /api/adopt']['output']

/** The outcome is the caller's to keep: on a first run, this goes away as soon as there is a task. */
export function Adoption({
  outcome,
  onOutcome,
}: {
  outcome?: Outcome
  onOutcome: (outcome: Outcome) => void
}): ReactNode {
  const adoptable = useAdoptable()
  const { run, isBusy, error } = useAction(null)
  const sessions = adoptable.data ?? []

  function adopt(files?: string[]): void {
    void run(async () => {
      onOutcome(await call('POST /api/adopt', { files }))
      await adoptable.refetch()
    })
  }

  return (
    <>
      <p className="muted">{t.setup.adoptWhy}</p>
      <ReadState of={adoptable} />
      <ul className="rows is-bounded">
        {sessions.map(({ transcript, agent, modifiedAt, title, folder }) => (
          <li key={transcript}>
            <div className="row-text">
              <p>
                <strong>{title ?? agent}</strong>{' '}
                <span className="faint">
                  {title && `${agent} · `}
                  <Time at={modifiedAt} />
                </span>
              </p>
              <p className="path" title={transcript}>
                {folder ?? transcript}
              </p>
            </div>
            <Button isOff={isBusy} onClick={() => adopt([transcript])}>
              {t.setup.adopt}
            </Button>
          </li>
        ))}
      </ul>
      {sessions.length > 0 && (
        <Button tone="strong" isOff={isBusy} onClick={() => adopt()}>
          {t.setup.adoptAll}
        </Button>
      )}
      <p role="status">
        {outcome ? t.setup.adopted(outcome.items.length) : adoptable.data?.length === 0 && t.setup.adoptNone}
      </p>
      {outcome?.skipped.map(({ file, why }) => (
        <Problem key={file} error={why} />
      ))}
      <Problem error={error} />
    </>
  )
}
