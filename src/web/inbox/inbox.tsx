import { Check } from 'lucide-react'
import { type ReactNode, useId, useRef, useState } from 'react'
import { useCanWrite, usePeople } from '../data/people.ts'
import { useInbox, useLineCount, useTasks } from '../data/queries.ts'
import { useSteadyRows } from '../steady/use-steady-rows.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { Fold } from '../ui/fold.tsx'
import { ReadState } from '../ui/notes.tsx'
import { Switch } from '../ui/switch.tsx'
import { Lines } from './lines.tsx'
import { Settled } from './settled.tsx'
import { useLineKeys } from './use-line-keys.ts'

const SETTLED_STEP = 250

function OtherTasks(): ReactNode {
  const { data: tasks = [] } = useTasks('active')
  const working = tasks.filter(({ label }) => label === 'working').length
  const idle = tasks.filter(({ label }) => label !== 'needs_you').length - working
  const counts = [working > 0 && t.inbox.working(working), idle > 0 && t.inbox.idle(idle)]
  return <p className="faint">{counts.filter(Boolean).join(' · ')}</p>
}

/** Docked above the chat's input, it takes one line when it is empty. */
export function Inbox({ isDocked = false }: { isDocked?: boolean }): ReactNode {
  const Heading = isDocked ? 'h2' : 'h1'
  const [scope, setScope] = useState<keyof typeof t.inbox.scopes>('mine')
  const whose = scope === 'everyone' ? scope : undefined
  const [settledLimit, setSettledLimit] = useState<number>()
  const inbox = useInbox(whose, settledLimit)
  const count = useLineCount(whose)
  const isTeam = (usePeople().data?.length ?? 0) > 1
  const hasScopes = useCanWrite() && isTeam && !isDocked
  const region = useRef<HTMLElement>(null)
  const area = useRef<HTMLDivElement>(null)
  const titleId = useId()
  useLineKeys(region)
  const { lines = [], earlier = [], settled = [] } = inbox.data ?? {}
  const filled = [earlier.length > 0 && 'earlier', settled.length > 0 && 'settled'].filter((name) => name !== false)
  const folds = useSteadyRows(area, filled, String)

  return (
    <section ref={region} className="inbox" aria-labelledby={titleId}>
      <header className="inbox-header">
        <Heading id={titleId}>{t.inbox.title}</Heading>
        <span role="status">{count > 0 && <span className="badge">{count}</span>}</span>
        {isDocked && inbox.data && count === 0 && <p className="muted">{t.chat.nothingNeeded}</p>}
        <OtherTasks />
        {hasScopes && <Switch label={t.inbox.whose} options={t.inbox.scopes} value={scope} onChange={setScope} />}
        {count > 0 && (
          <p className="keys">
            <kbd>j</kbd> <kbd>k</kbd> {t.inbox.keyMove} <kbd>↵</kbd> {t.inbox.keyUnfold}
          </p>
        )}
      </header>
      <ReadState of={inbox} />
      {inbox.data && (
        <div ref={area} data-steady={isDocked ? 'foot' : 'head'}>
          <Lines
            lines={lines}
            others={earlier}
            empty={
              isDocked ? null : count > 0 ? (
                <p className="nothing">{t.inbox.emptyToday}</p>
              ) : (
                <Empty icon={Check} title={t.inbox.empty} hint={t.inbox.emptyHint} />
              )
            }
          />
          {folds.map(({ key }) =>
            key === 'earlier' ? (
              <Fold key={key} title={t.inbox.earlier} count={earlier.length}>
                <Lines lines={earlier} others={lines} empty={null} />
              </Fold>
            ) : (
              <Fold key={key} title={t.inbox.settled} count={settled.length}>
                {/* New rows wait for the pointer to leave, but not those that it has just asked for. */}
                <Settled key={inbox.isPlaceholderData ? 'loading' : settledLimit} asks={settled} />
                {inbox.data.moreSettled && (
                  <Button tone="quiet" onClick={() => setSettledLimit((settledLimit ?? 0) + SETTLED_STEP)}>
                    {t.showMore}
                  </Button>
                )}
              </Fold>
            ),
          )}
        </div>
      )}
    </section>
  )
}
