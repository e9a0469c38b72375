import { ArrowRight, Check } from 'lucide-react'
import { memo, type ReactNode, useRef, useState } from 'react'
import { Link } from 'wouter'
import type { AskView, InboxView } from '../../app/api.ts'
import { isOnCommand, wholeCommand } from '../../client/asks.ts'
import { AskCard } from '../asks/ask-card.tsx'
import { AskTitle } from '../asks/ask-title.tsx'
import { KindIcon } from '../asks/kind-icon.tsx'
import { type AskButton, offersChoices, useAnswer } from '../asks/use-answer.ts'
import { goalPath, taskPath } from '../data/api.ts'
import { useCanWrite, useNames } from '../data/people.ts'
import { useTask } from '../data/queries.ts'
import { useSteadyRows } from '../steady/use-steady-rows.ts'
import { formatTime } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/notes.tsx'
import { TerminalLink } from '../ui/terminal-link.tsx'
import { Age } from '../ui/time.tsx'

export type InboxLine = InboxView['lines'][number]

interface Props {
  line: InboxLine
  mostUrgent: AskView
  /** What became of a line that only keeps its place. */
  fate: string | null
}

/** The button that can be pressed on what the folded line shows. */
function directButton(ask: AskView): AskButton | undefined {
  if (ask.terminal || offersChoices(ask)) return undefined
  return isOnCommand(ask) && !wholeCommand(ask) ? undefined : ask.buttons[0]
}

function unfoldLabel(ask: AskView): string {
  if (offersChoices(ask)) return t.inbox.choose
  return ask.reply && ask.buttons.length === 0 ? t.inbox.reply : t.inbox.read
}

function pageOf({ subject, taskId }: InboxLine): { href: string; name: string } | null {
  if (subject.kind === 'goal') return { href: goalPath(subject.id), name: t.goal.open }
  if (subject.kind === 'commit_queue') return { href: '/queue', name: t.queue.open }
  return taskId ? { href: taskPath(taskId), name: t.inbox.openTask } : null
}

export const Line = memo(function Line({ line, mostUrgent, fate }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const toggle = useRef<HTMLButtonElement>(null)
  const details = useRef<HTMLUListElement>(null)
  const rows = useSteadyRows(details, line.asks, ({ id }) => id)
  // Unfolded, the line is the heading of its first ask, so it stays with that one.
  const ask = rows[0]?.item ?? mostUrgent
  const shownFate = fate ?? (rows[0]?.isGone ? t.inbox.gone : null)
  const { press, isOff, error } = useAnswer(ask, fate !== null)
  const { data: task } = useTask(isOpen ? line.taskId : null)
  const canWrite = useCanWrite()
  const whose = useNames().ofOther(line.owner)
  const direct = canWrite ? directButton(ask) : undefined
  const page = pageOf(line)
  const opensTerminal = ask.terminal && line.hasTerminal

  /** The button that was pressed is about to go, and the focus must stay on the line. */
  async function act(): Promise<void> {
    if (direct) await press(direct)
    else setOpen(true)
    toggle.current?.focus({ preventScroll: true })
  }

  function action(): ReactNode {
    if (shownFate) {
      return (
        <span className="line-fate">
          <Check /> {shownFate}
        </span>
      )
    }
    if (isOpen) return null
    if (!canWrite) return <Button onClick={act}>{t.inbox.view}</Button>
    if (opensTerminal && line.taskId) return <TerminalLink taskId={line.taskId} tone="need-soft" />
    return (
      <Button tone="need-soft" isOff={direct && isOff} onClick={act}>
        {direct?.label ?? unfoldLabel(ask)}
      </Button>
    )
  }

  return (
    <li className="line" data-row data-open={isOpen || undefined} data-gone={fate ? true : undefined}>
      <div className="line-head">
        <button
          ref={toggle}
          type="button"
          className="line-toggle"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <KindIcon kind={ask.kind} />
          <span className="line-name">
            <strong>{line.name}</strong> <span className="line-repo">{line.repo}</span>{' '}
            {whose && <span className="tag">{whose}</span>}{' '}
            {line.asks.length > 1 && <span className="tag">{t.inbox.asks(line.asks.length)}</span>}{' '}
            {ask.typedAt && !isOpen && <span className="line-note">{t.ask.typed(formatTime(ask.typedAt))}</span>}
          </span>{' '}
          <AskTitle ask={ask} /> <Age at={ask.createdAt} />
        </button>
        <div className="line-action">{action()}</div>
      </div>
      <Problem error={isOpen ? null : (error ?? ask.problem)} />
      {isOpen && (
        <div className="line-details">
          <ul ref={details} className="asks">
            {rows.map(({ key, item, isGone }, index) => (
              <AskCard
                key={key}
                ask={item}
                task={task}
                place="inbox"
                isGone={isGone || fate !== null}
                hasHeading={index > 0}
              />
            ))}
          </ul>
          {page && (
            <div className="line-links">
              <Link className="button quiet" href={page.href}>
                <ArrowRight /> {page.name}
              </Link>
              {line.taskId && line.hasTerminal && !ask.terminal && <TerminalLink taskId={line.taskId} tone="quiet" />}
            </div>
          )}
        </div>
      )}
    </li>
  )
})
