import * as z from 'zod'
import { Refusal } from '../../../rules/refusal.ts'
import { inWords } from '../../../rules/text/words.ts'
import { findAsk, listOpenAsks } from '../../../store/ask-queries.ts'
import { listNotices, type NoticeSubject, type StoredNotice } from '../../../store/notices.ts'
import { readTask } from '../../read-task.ts'
import { mostUrgentFirst, subjectOf, viewAsk } from '../../views/asks.ts'
import { iso, wordsOrNull } from '../../views/format.ts'
import { managerTool, type Turn } from '../tool.ts'
import { after, FOR_READING, PAGE_ITEMS, recordsPage, sliceOf, taskId, textPage } from './pages.ts'

/** A conversation is read only from inside itself. */
function isVisible(turn: Turn, { kind, id }: NoticeSubject): boolean {
  return kind !== 'conversation' || (turn.lane === 'chat' && turn.conversation === id)
}

function noticeRecord({ number, at, kind, subject, heading }: StoredNotice): object {
  return { notice: number, at: iso(at), kind, on: subject.id, name: subject.name, heading: inWords(heading) }
}

export const askReadingTools = [
  managerTool({
    ...FOR_READING,
    name: 'list_asks',
    summary: 'List the open asks, most urgent first: all of them, or one task’s.',
    input: z.strictObject({ task: taskId.optional(), after }),
    async handle({ app, turn }, input) {
      const only = input.task === undefined ? null : await readTask(app, input.task)
      const open = mostUrgentFirst(await listOpenAsks(app.store.db))
      const wanted = open.filter((item) => (only ? item.task?.id === only.id : isVisible(turn, subjectOf(item))))
      const records = wanted.map((item) => {
        const { id, version, kind, source, title, createdAt } = viewAsk(app, item, inWords)
        const subject = subjectOf(item)
        return { id, version, kind, source, title, createdAt, on: subject.id, name: subject.name, for: subject.owner }
      })
      return recordsPage('asks', sliceOf(records, input.after))
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_ask',
    summary: 'Read an ask whole: whether it is still open, its choices and text, and how it ended.',
    input: z.strictObject({ ask: z.string().describe('The ask’s id'), after }),
    async handle({ app, turn }, input) {
      const found = await findAsk(app.store.db, input.ask)
      if (!found || !isVisible(turn, subjectOf(found))) throw new Refusal('missing', 'ask_not_found', { id: input.ask })
      const view = viewAsk(app, found, inWords)
      const { id, version, kind, status, source, subject, title, choices, terminal, problem, createdAt, ending } = view
      const facts = { id, version, kind, status, source, subject, title, choices, terminal, problem, createdAt, ending }
      return textPage(`ask ${id}`, `${JSON.stringify(facts)}\n${view.text ?? ''}`.trim(), input.after)
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'list_notices',
    summary: 'List the notices that were sent to people, newest first.',
    input: z.strictObject({ after }),
    async handle({ app, turn }, input) {
      const { items, next } = await listNotices(app.store.db, { limit: PAGE_ITEMS, after: input.after })
      const visible = items.filter(({ subject }) => isVisible(turn, subject))
      return recordsPage('notices', { items: visible.map(noticeRecord), next })
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_notice',
    summary: 'Read a notice whole, however old.',
    input: z.strictObject({ notice: z.number().int().min(0).describe('Its number, from list_notices'), after }),
    async handle({ app, turn }, input) {
      const [notice] = (await listNotices(app.store.db, { limit: 1, after: input.notice + 1 })).items
      if (notice?.number !== input.notice || !isVisible(turn, notice.subject))
        throw new Refusal('missing', 'notice_not_found', { number: String(input.notice) })
      const words = `${JSON.stringify(noticeRecord(notice))}\n${wordsOrNull(notice.body, inWords) ?? ''}`
      return textPage(`notice ${notice.number}`, words.trim(), input.after)
    },
  }),
]
