import { Check, ChevronRight, CircleAlert } from 'lucide-react'
import { memo, type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { AskView, EntryView, ProposalView } from '../../app/api.ts'
import { AskCard } from '../asks/ask-card.tsx'
import { taskPath } from '../data/api.ts'
import { isToday } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Markdown } from '../ui/markdown.tsx'
import { Sentence } from '../ui/notes.tsx'
import { Time } from '../ui/time.tsx'
import { ProposalCard } from './proposal-card.tsx'

interface ShrunkProps {
  title: string
  fate: string
  at: string
  children: ReactNode
}

function Shrunk({ title, fate, at, children }: ShrunkProps): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <details className="fold shrunk" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight /> <span>{title}</span> <span>{fate}</span> <Time at={at} />
      </summary>
      {isOpen && children}
    </details>
  )
}

function Proposal({ proposal, at }: { proposal: ProposalView; at: string }): ReactNode {
  const { id, status, statusAt, title, text, words, replacedBy } = proposal
  const card = <ProposalCard proposal={proposal} />
  if (status === 'pending') {
    return isToday(statusAt) ? (
      card
    ) : (
      <Shrunk title={`${id} · ${title}`} fate={t.chat.inInbox} at={at}>
        {card}
      </Shrunk>
    )
  }
  const fate = status === 'replaced' ? t.chat.proposal.replaced(replacedBy ?? '') : t.chat.proposal[status]
  return (
    <Shrunk title={`${id} · ${title}`} fate={fate} at={statusAt}>
      <p className="words">{text ?? title}</p>
      {words && <p className="words">{t.chat.onYourWords(words)}</p>}
    </Shrunk>
  )
}

function Question({ ask, at }: { ask: AskView; at: string }): ReactNode {
  const { title, text, ending } = ask
  if (!ending && isToday(at)) {
    return (
      <ul className="chat-card">
        <AskCard ask={ask} task={undefined} place="task" isGone={false} hasHeading />
      </ul>
    )
  }
  const fate = ending?.answer ? t.chat.answered(ending.answer) : ending ? t.chat.closed : t.chat.inInbox
  return (
    <Shrunk title={title} fate={fate} at={ending?.at ?? at}>
      <p className="words">{text}</p>
    </Shrunk>
  )
}

function Body({ entry, isWaiting }: { entry: EntryView; isWaiting: boolean }): ReactNode {
  switch (entry.type) {
    case 'message':
      return (
        <>
          {entry.about && <p className="entry-note">{t.chat.about(entry.about)}</p>}
          <p className="words bubble">
            <span className="unseen">{t.chat.you}: </span>
            {entry.text}
          </p>
          <p className="entry-note">{isWaiting ? t.chat.queued : <Time at={entry.at} />}</p>
        </>
      )
    case 'reply':
      return (
        <>
          <span className="unseen">{t.chat.title}: </span>
          <Markdown text={entry.text} />
          {entry.stopped && <p className="entry-note">{t.chat.stopped}</p>}
        </>
      )
    case 'failure':
      return (
        <p className="note problem">
          <CircleAlert />
          <span>
            <Sentence text={entry.text} />
          </span>
        </p>
      )
    case 'proposal':
      return <Proposal proposal={entry.proposal} at={entry.at} />
    case 'question':
      return <Question ask={entry.ask} at={entry.at} />
    case 'receipt':
      return (
        <p className="chat-receipt" title={entry.evidence ? t.chat.onYourWords(entry.evidence) : undefined}>
          <Check />
          <span className="words">
            {entry.taskId ? <Link href={taskPath(entry.taskId)}>{entry.text}</Link> : entry.text} <Time at={entry.at} />
          </span>
        </p>
      )
  }
}

export const Entry = memo(function Entry(props: { entry: EntryView; isWaiting: boolean }): ReactNode {
  return (
    <li className="entry" data-type={props.entry.type}>
      <Body {...props} />
    </li>
  )
})
