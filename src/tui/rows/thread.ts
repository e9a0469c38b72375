import type { AskView, EntryView, ProposalView } from '../../app/api.ts'
import type { Notice } from '../server/mirror.ts'
import { formatTime, t } from '../text/words.ts'
import { markdownRows } from './markdown.ts'
import { barred, clip, hanging, marked, type Row, restyled, type Span, type Style, spaced, span, wrap } from './row.ts'

const NOTICE_ROWS = 3
const INDENT = span('  ')

/** A sentence of Vigie's own, whose commands are between backticks. */
export function sentence(text: string, ...styles: Style[]): Span[] {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? span(part, 'code') : span(part, ...styles)))
}

export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ')
}

function aside(text: string | null, width: number): Row[] {
  return text ? marked(width, INDENT, span(text, 'dim')) : []
}

export function replyRows(text: string, width: number): Row[] {
  return hanging(span('● '), markdownRows(text, width - 2))
}

export function receiptRows(text: string, width: number): Row[] {
  return marked(width, span('✓ ', 'good'), span(text))
}

function contentRows({ content, text }: ProposalView, width: number): Row[] {
  if (content.kind !== 'tasks') return text ? wrap(width, span(text)) : []
  const tasks = content.tasks.map(({ title, prompt, repo, agent, autonomy, plan, parentTitle, after }, index) => {
    const waits = after.length > 0 && t.card.after(after.map((other) => other + 1))
    const facts = dotted(
      repo,
      agent,
      t.card.autonomy[autonomy],
      plan && t.card.planFirst,
      parentTitle !== undefined && t.card.subtaskOf(parentTitle),
      waits,
    )
    return marked(width, span(`${index + 1}. `, 'dim'), span(title, 'bold'), span(`\n${facts}\n`, 'dim'), span(prompt))
  })
  return spaced(wrap(width, span(content.understood)), ...tasks)
}

/** A pending card is printed whole, however long: approving it covers exactly this. */
function proposalRows(proposal: ProposalView, width: number): Row[] {
  const { id, title, status, statusAt, replacedBy } = proposal
  if (status === 'pending') {
    const heading = wrap(width - 2, span(`${id} · `, 'need', 'bold'), span(title, 'bold'))
    return barred(spaced(heading, contentRows(proposal, width - 2)), 'need')
  }
  const fate = replacedBy ? t.card.replacedBy(replacedBy) : t.card.status[status]
  return [clip(width, INDENT, span(dotted(`${id} ${fate}`, formatTime(statusAt), title), 'dim'))]
}

function questionRows({ title, text, buttons, ending }: AskView, width: number): Row[] {
  if (ending)
    return [clip(width, INDENT, span(dotted(title, ending.answer ?? ending.why, formatTime(ending.at)), 'dim'))]
  const inside = width - 2
  const choices = buttons.flatMap(({ label }, index) => marked(inside, span(`${index + 1}. `, 'dim'), span(label)))
  const how = wrap(inside, span(t.thread.howToAnswer, 'dim'))
  return barred([...wrap(inside, span(text ?? title, 'bold')), ...choices, ...how], 'need')
}

export function entryRows(entry: EntryView, width: number): Row[] {
  switch (entry.type) {
    case 'message':
      return [
        ...aside(entry.about && t.thread.about(entry.about), width),
        ...marked(width, span('› ', 'dim'), span(entry.text, 'bold')),
      ]
    case 'reply':
      return [...replyRows(entry.text, width), ...aside(entry.stopped ? t.turn.stopped : null, width)]
    case 'failure':
      return marked(width, span('✗ ', 'bad'), ...sentence(entry.text))
    case 'proposal':
      return proposalRows(entry.proposal, width)
    case 'question':
      return questionRows(entry.ask, width)
    case 'receipt':
      return [...receiptRows(entry.text, width), ...aside(entry.evidence && t.thread.evidence(entry.evidence), width)]
  }
}

export function noticeRows({ heading, body, about, at, askId }: Notice, canAnswer: boolean, width: number): Row[] {
  const needsYou = canAnswer && askId !== null
  const lines = body && body.trim() !== heading ? wrap(width - 3, span(body.trim().replace(/\n\s*\n/g, '\n'))) : []
  const first = lines.slice(0, NOTICE_ROWS)
  if (lines.length > NOTICE_ROWS) first.at(-1)?.push(span('…', 'dim'))
  return [
    ...marked(width, span('◆ ', needsYou ? 'need' : 'dim'), span(heading)),
    ...aside(dotted(about.join(' › '), formatTime(at), needsYou ? t.thread.needsYou : null), width),
    ...hanging(INDENT, first).map((row) => restyled(row, 'dim')),
  ]
}
