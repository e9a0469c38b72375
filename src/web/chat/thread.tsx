import type { UseInfiniteQueryResult } from '@tanstack/react-query'
import { type ReactNode, useDeferredValue, useLayoutEffect, useRef } from 'react'
import { lookUp } from '../../client/words.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { formatTime } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Markdown } from '../ui/markdown.tsx'
import { Problem } from '../ui/notes.tsx'
import { Entry } from './entry.tsx'
import { useLiveReply } from './live-reply.ts'
import type { Chat } from './use-chat.ts'

const LAST_ANSWER = '[data-type="reply"]:not(:has(~ [data-type="reply"], ~ [data-type="message"]))'

function LiveReply({ turn }: { turn: string }): ReactNode {
  const { text, activity } = useLiveReply(turn)
  const shown = useDeferredValue(text)
  return (
    <div className="entry" data-type="live">
      {shown && <Markdown text={shown} />}
      <p role="status" className="chat-activity">
        {activity ? (lookUp(t.chat.activities, activity) ?? t.chat.working) : text ? t.chat.writing : t.chat.thinking}
      </p>
    </div>
  )
}

function Retry({ at }: { at: string }): ReactNode {
  const { run, isBusy, error } = useAction(null)
  return (
    <div className="entry chat-retry">
      <p className="faint">{t.chat.retryAt(formatTime(at))}</p>
      <Button isOff={isBusy} onClick={() => run(() => call('POST /api/chat/retry'))}>
        {t.tryAgain}
      </Button>
      <Button tone="quiet" isOff={isBusy} onClick={() => run(() => call('POST /api/chat/stop'))}>
        {t.chat.giveUp}
      </Button>
      <Problem error={error} />
    </div>
  )
}

interface Props {
  chat: Chat
  paging: Pick<UseInfiniteQueryResult, 'hasNextPage' | 'isFetchingNextPage'> & { fetchNextPage: () => unknown }
  empty: ReactNode
}

/** It scrolls from the bottom, so it follows a reply as it grows, and earlier entries load without a jump. */
export function Thread({ chat, paging, empty }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const { items, turn, waiting, retryAt } = chat
  const lastMessage = items.findLast(({ type }) => type === 'message')?.number
  const openedOn = useRef(lastMessage)

  useLayoutEffect(() => {
    if (lastMessage !== openedOn.current) scroller.current?.scrollTo({ top: 0 })
    else scroller.current?.querySelector(LAST_ANSWER)?.scrollIntoView({ block: 'start' })
  }, [lastMessage])

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to be reachable from the keyboard
    <div ref={scroller} className="thread" role="log" aria-label={t.chat.thread} tabIndex={0}>
      <div className="thread-content">
        {paging.hasNextPage && (
          <Button tone="quiet" isOff={paging.isFetchingNextPage} onClick={() => paging.fetchNextPage()}>
            {t.chat.older}
          </Button>
        )}
        {items.length === 0 ? (
          empty
        ) : (
          <ol>
            {items.map((entry) => (
              <Entry key={entry.number} entry={entry} isWaiting={turn !== null && waiting.includes(entry.number)} />
            ))}
          </ol>
        )}
        <div aria-live="off">{turn && <LiveReply key={turn} turn={turn} />}</div>
        {retryAt && <Retry at={retryAt} />}
      </div>
    </div>
  )
}
