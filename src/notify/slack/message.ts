import type { IncomingWebhookSendArguments } from '@slack/webhook'
import { cut, type Letter, oneLine, printable } from '../channel.ts'

/** Escaping may lengthen it five times, and a section takes 3,000. */
const PIECE_CHARACTERS = 300
const SECTION_LIMIT = 3000
const MAX_SECTIONS = 10
const MAX_BUTTONS = 25

export type SlackMessage = IncomingWebhookSendArguments

type Block = NonNullable<SlackMessage['blocks']>[number]

/** How the ask can be answered. A button is known by its rank, so a long label is never cut in an answer. */
export interface SlackForm {
  askId: string
  version: number
  buttons: string[]
  reply: string | null
  tooLong: string
}

function escaped(words: string): string {
  return words.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

function plain(words: string): { type: 'plain_text'; text: string; emoji: false } {
  return { type: 'plain_text', text: words, emoji: false }
}

function sectionsOf(words: string): Block[] {
  const sections: string[] = []
  const pieces = printable(words).match(
    new RegExp(`[^]{1,${PIECE_CHARACTERS}}(?:\\n|$)|[^]{1,${PIECE_CHARACTERS}}`, 'gu'),
  )
  for (const piece of (pieces ?? []).map(escaped)) {
    const last = sections.at(-1)
    if (last !== undefined && last.length + piece.length <= SECTION_LIMIT) sections[sections.length - 1] = last + piece
    else sections.push(piece)
  }
  return sections.filter((section) => section.trim()).map((section) => ({ type: 'section', text: plain(section) }))
}

function labelOf(words: string): string {
  let characters = 75
  while (escaped(cut(oneLine(words), characters)).length > 75) characters--
  return escaped(cut(oneLine(words), characters))
}

function formBlocks({ askId, version, buttons, reply }: SlackForm): Block[] {
  const idOf = (rank: number | 'text'): string => `${askId} ${version} ${rank}`
  const elements = buttons
    .slice(0, MAX_BUTTONS)
    .map((label, rank) => ({ type: 'button' as const, action_id: idOf(rank), text: plain(labelOf(label)) }))
  const element = { type: 'plain_text_input' as const, action_id: idOf('text') }
  return [
    ...(elements.length > 0 ? [{ type: 'actions' as const, elements }] : []),
    ...(reply ? [{ type: 'input' as const, dispatch_action: true, label: plain(labelOf(reply)), element }] : []),
  ]
}

export function slackText(words: string): SlackMessage {
  // Slack shows `text` in notifications, and would read mentions and links in it.
  return {
    text: escaped(cut(oneLine(words), 300)),
    mrkdwn: false,
    parse: 'none',
    blocks: sectionsOf(words).slice(0, MAX_SECTIONS),
  } as SlackMessage
}

/** What is not shown whole cannot be answered here. */
export function slackMessage({ name, heading, body, link }: Letter, form: SlackForm | null): SlackMessage {
  const head = slackText(`${name}\n${heading}`)
  const sections = body && body.trim() !== heading.trim() ? sectionsOf(body) : []
  const isWhole = sections.length <= MAX_SECTIONS
  const ending = !form ? [] : isWhole ? formBlocks(form) : sectionsOf(form.tooLong)
  const toPage: Block = {
    type: 'context',
    elements: [{ type: 'mrkdwn', text: `<${link.url}|${escaped(link.label)}>` }],
  }
  return {
    ...head,
    unfurl_links: false,
    blocks: [...(head.blocks ?? []), ...sections.slice(0, MAX_SECTIONS), ...ending, toPage],
  }
}
