import type { ReactNode } from 'react'
import type { AskView, TaskDetailView } from '../../app/api.ts'
import { closesPr } from '../../client/asks.ts'
import { useCanWrite } from '../data/people.ts'
import { Certificate } from '../task/certificate.tsx'
import { Files } from '../task/files.tsx'
import { formatTime } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { DiffLink } from '../ui/diff-link.tsx'
import { Note, Problem } from '../ui/notes.tsx'
import { TerminalLink } from '../ui/terminal-link.tsx'
import { Age } from '../ui/time.tsx'
import { AskText } from './ask-text.tsx'
import { AskTitle } from './ask-title.tsx'
import { Choices } from './choices.tsx'
import { KindIcon } from './kind-icon.tsx'
import { ReplyForm } from './reply-form.tsx'
import { isOnResult, offersChoices, useAnswer } from './use-answer.ts'

interface Props {
  ask: AskView
  task: TaskDetailView | undefined
  place: 'inbox' | 'task' | 'terminal'
  isGone: boolean
  hasHeading: boolean
}

function Heading({ ask, isGone }: Pick<Props, 'ask' | 'isGone'>): ReactNode {
  return (
    <div className="ask-heading">
      <KindIcon kind={ask.kind} />
      <AskTitle ask={ask} />
      <span className="faint">{isGone ? t.inbox.gone : <Age at={ask.createdAt} />}</span>
    </div>
  )
}

/** What to decide on. A task's own page shows its result just below. */
function Grounds({ ask, task, place }: Pick<Props, 'ask' | 'task' | 'place'>): ReactNode {
  if (!isOnResult(ask) || !task?.certificate || place === 'terminal') return <AskText ask={ask} />
  if (place === 'task') return null
  return (
    <>
      {task.summary && <p className="words">{task.summary}</p>}
      {task.files.length > 0 && <Files id={task.id} files={task.files} />}
      <Certificate certificate={task.certificate} />
    </>
  )
}

function ResultLink({ ask, task, place }: Props): ReactNode {
  return isOnResult(ask) && place !== 'terminal' && task?.can.includes('diff') && <DiffLink taskId={task.id} />
}

function ForViewer(props: Props): ReactNode {
  const { ask } = props
  return (
    <>
      {offersChoices(ask) && (
        <p className="faint">{t.ask.choicesAre(ask.buttons.map(({ label }) => label).join(' · '))}</p>
      )}
      <div className="ask-buttons">
        <ResultLink {...props} />
      </div>
    </>
  )
}

function Answers(props: Props): ReactNode {
  const { ask, task, place, isGone } = props
  const { press, reply, close, isOff, error } = useAnswer(ask, isGone)
  const hasChoices = offersChoices(ask)
  const opensTerminal = ask.terminal && place !== 'terminal' && !task?.adopted

  return (
    <>
      {hasChoices && <Choices ask={ask} isOff={isOff} onPress={press} />}
      {ask.default && !hasChoices && <p className="faint">{t.ask.defaultIs(ask.default)}</p>}
      {ask.terminal && <Note text={task?.adopted ? t.ask.inOwnTerminal : t.ask.inTerminal} />}
      {ask.typedAt && <Note text={t.ask.typed(formatTime(ask.typedAt))} />}
      <div className="ask-buttons">
        {opensTerminal && ask.taskId && <TerminalLink taskId={ask.taskId} tone="need" />}
        {!hasChoices &&
          ask.buttons.map((button, index) => (
            <Button
              key={button.answer}
              tone={index === 0 && !ask.terminal ? 'need' : 'plain'}
              isOff={isOff}
              onClick={() => press(button)}
            >
              {button.label}
            </Button>
          ))}
        <ResultLink {...props} />
        {ask.reply && <ReplyForm askId={ask.id} label={ask.reply} isOff={isOff} onReply={reply} />}
        <Button tone={ask.typedAt ? 'plain' : 'quiet'} title={t.ask.closeHint} isOff={isOff} onClick={close}>
          {closesPr(ask) ? t.ask.closePr : t.ask.close}
        </Button>
      </div>
      <Problem error={ask.problem} />
      <Problem error={error} />
    </>
  )
}

export function AskCard(props: Props): ReactNode {
  const { ask, task, place, isGone, hasHeading } = props
  const canWrite = useCanWrite()
  return (
    <li className="ask" data-row data-gone={isGone || undefined}>
      {hasHeading && <Heading ask={ask} isGone={isGone} />}
      <Grounds ask={ask} task={task} place={place} />
      {canWrite ? <Answers {...props} /> : <ForViewer {...props} />}
      {ask.dueAt && <p className="faint">{t.ask.due(formatTime(ask.dueAt))}</p>}
    </li>
  )
}
