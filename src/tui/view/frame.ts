import { lookUp } from '../../client/words.ts'
import { type Chat, isBusy } from '../chat.ts'
import { viewDraft } from '../input/editor.ts'
import { widthOf } from '../rows/cells.ts'
import { clip, hanging, type Row, type Span, span, wrap } from '../rows/row.ts'
import { dotted, replyRows, sentence } from '../rows/thread.ts'
import type { Mirror } from '../server/mirror.ts'
import type { Box, Room } from '../sheets/picker.ts'
import { formatTime, t } from '../text/words.ts'

export const BORDER_ROWS = 2
/** A border and a space, on each side. */
export const BOX_COLUMNS = 4
const SMALLEST = { width: 30, height: 12 }

/** All that is live, from top to bottom. */
export interface Frame {
  reply: Row[]
  /** What the manager is doing. */
  doing: { turn: string | null; words: string; notes: string } | null
  notes: Row[]
  boxes: Box[]
  foot: Row[]
}

function doing(tool: string): string {
  return `${lookUp(t.turn.doing, tool.split('_')[0] ?? '') ?? t.turn.working} (${tool})`
}

export function isTooSmall({ width, height }: Room): boolean {
  return width < SMALLEST.width || height < SMALLEST.height
}

function doingOf({ mirror, sheets }: Chat): Frame['doing'] {
  const { chat, reply, isLost } = mirror
  if (!isBusy(mirror) || isLost) return null
  const { text, activity } = reply.turn === chat.turn ? reply : { text: '', activity: null }
  const isQueued = chat.turn !== null && chat.waiting.length > 0
  return {
    turn: chat.turn,
    words: activity ? doing(activity) : text ? t.turn.writing : t.turn.thinking,
    notes: dotted(isQueued && t.turn.waiting(chat.waiting.length), !sheets.top() && t.turn.stop),
  }
}

function noteOf({ mirror, composer, sheets }: Chat): Span[] | null {
  if (mirror.problem) return sentence(mirror.problem, 'bad')
  if (composer.problem && !sheets.top()) return sentence(composer.problem, 'bad')
  if (mirror.isLost) return sentence(t.input.lost, 'bad')
  if (sheets.top() || !mirror.canWrite) return null
  if (mirror.manager.state === 'off') return [span(t.input.off, 'need')]
  if (mirror.chat.retryAt) return [span(t.input.retry(formatTime(mirror.chat.retryAt)), 'need')]
  return null
}

function inputBox({ mirror, composer, card }: Chat, { width, height }: Room): Box & { hidden: number } {
  if (!mirror.canWrite)
    return { rows: [clip(width, span(t.input.viewer, 'dim'))], isNeed: false, cursor: null, hidden: 0 }
  const { rows, cursor, hidden } = viewDraft(composer.draft, width - 2, height)
  const placeholder = composer.onTheirWay.length > 0 ? t.input.sending : t.input.placeholder
  return {
    rows: hanging(span('› '), composer.draft.text ? rows : [clip(width - 2, span(placeholder, 'dim'))]),
    isNeed: false,
    cursor: card.hasSelection() ? null : { x: cursor.x + 2, y: cursor.y },
    hidden,
  }
}

/** The keys that matter most come first, and those that do not fit are left out. */
function footOf({ mirror, composer, card }: Chat, hidden: number, width: number): Row {
  const [command] = composer.offered()
  if (command)
    return clip(width, span(`  ${command.name}`, 'code'), span(`  ${dotted(command.purpose, t.input.complete)}`, 'dim'))
  const { asks, goals, canWrite } = mirror
  const hints = [
    hidden > 0 && span(t.input.hidden(hidden), 'dim'),
    span(t.input.asks(asks.length), asks.length > 0 ? 'need' : 'dim'),
    span(t.input.goals(goals.length), 'dim'),
    card.count() > (card.isShown() ? 1 : 0) && span(t.input.cards(card.count()), 'need'),
    canWrite && span(t.input.newLine, 'dim'),
    span(t.input.quit, 'dim'),
  ].flatMap((hint) => hint || [])
  let used = 0
  return hints.flatMap((hint, index) => {
    const gap = span(index === 0 ? '  ' : ' · ', 'dim')
    used += widthOf(gap.text + hint.text)
    return used <= width ? [gap, hint] : []
  })
}

let laidOut = { text: '', width: 0, rows: [] as Row[] }

/** A reply is only printed once it is whole, since its Markdown may yet change. Until then its end shows. */
function replyTail({ chat, reply }: Mirror, { width, height }: Room): Row[] {
  const { text, turn } = reply
  if (turn !== chat.turn || !text.trim() || height < 3) return []
  if (laidOut.text !== text || laidOut.width !== width) laidOut = { text, width, rows: replyRows(text, width) }
  const { rows } = laidOut
  if (rows.length < height) return [...rows, []]
  const above = rows.length - height + 2
  return [clip(width, span(`  ${t.turn.above(above)}`, 'dim')), ...rows.slice(above), []]
}

/** It stays under the terminal's height: Ink cannot erase what has scrolled away. */
export function frameOf(chat: Chat, terminal: Room): Frame {
  const { width } = terminal
  const inside = width - BOX_COLUMNS
  const doing = doingOf(chat)
  const note = noteOf(chat)
  const notes = note ? wrap(width, ...note).slice(0, Math.floor(terminal.height / 8)) : []
  let left = terminal.height - 1 - notes.length - (doing ? 1 : 0)
  const boxes: Box[] = []
  const foot: Row[] = []
  const add = (box: Box | null): void => {
    if (box) boxes.unshift(box)
    left -= box ? box.rows.length + BORDER_ROWS : 0
  }

  const sheet = chat.sheets.top()
  if (sheet) add(sheet.view({ width: inside, height: left - BORDER_ROWS }))
  else {
    const input = inputBox(chat, { width: inside, height: Math.floor(left / (chat.card.isShown() ? 6 : 3)) })
    foot.push(footOf(chat, input.hidden, width))
    left -= 1
    add(input)
    add(chat.card.view({ width: inside, height: left - BORDER_ROWS }))
  }
  return { reply: replyTail(chat.mirror, { width, height: left }), doing, notes, boxes, foot }
}
