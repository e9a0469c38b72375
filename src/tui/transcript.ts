import type { EntryView } from '../app/api.ts'
import { type Row, span, wrap } from './rows/row.ts'
import { entryRows, noticeRows, sentence } from './rows/thread.ts'
import type { Mirror } from './server/mirror.ts'
import { t } from './text/words.ts'

/** Something that is printed once, and then belongs to the terminal's own scrollback. */
export type Passage = (width: number) => Row[]

export interface Transcript {
  passages: Passage[]
  /** The last entry that was printed. Words approve no later card. */
  seen: number
  /** Prints what is new in the mirror. */
  catchUp: () => void
}

/** An entry is printed again when this changes: a card as it is settled, or as its wording changes. */
function stageOf(entry: EntryView): string {
  if (entry.type === 'question') return entry.ask.ending ? 'ended' : `open ${entry.ask.version}`
  if (entry.type !== 'proposal') return ''
  const { status, version } = entry.proposal
  return status === 'pending' || status === 'approved' ? `open ${version}` : status
}

export function openTranscript(mirror: Mirror): Transcript {
  const printed = new Map<number, string>()
  const start = mirror.chat.items[0]?.number ?? 0
  const greeting = mirror.chat.next ? t.earlier : t.welcome
  const banner: Passage = (width) =>
    wrap(width, span(t.name, 'bold'), span(` · ${mirror.url}\n`, 'dim'), ...sentence(greeting, 'dim'))

  let lastTold: { by: string; why: string | null } | null = null

  /** A failed turn is both an entry and a notice, which may be read in either order. */
  function isEcho(by: 'entry' | 'notice', why: string | null): boolean {
    const isSame = lastTold !== null && lastTold.by !== by && lastTold.why === why
    lastTold = isSame ? null : { by, why }
    return isSame
  }

  const transcript: Transcript = {
    passages: [banner],
    seen: 0,
    catchUp() {
      for (const entry of mirror.chat.items) {
        if (entry.number < start || printed.get(entry.number) === stageOf(entry)) continue
        printed.set(entry.number, stageOf(entry))
        if (entry.type !== 'failure' || !isEcho('entry', entry.text))
          transcript.passages.push((width) => entryRows(entry, width))
        transcript.seen = Math.max(transcript.seen, entry.number)
      }
      // A viewer has no work of their own, and follows everybody's.
      const news = mirror.notices.splice(0).filter(({ yours }) => yours || !mirror.canWrite)
      // The conversation's own notices only repeat its cards and failures.
      for (const notice of news)
        if (notice.subject.kind !== 'conversation' && !isEcho('notice', notice.body))
          transcript.passages.push((width) => noticeRows(notice, mirror.canWrite, width))
    },
  }
  transcript.catchUp()
  return transcript
}
