import { ApiError } from '../../client/client.ts'
import { type Draft, draftOf, edit, viewDraft } from '../input/editor.ts'
import type { Key } from '../input/keys.ts'
import { clip, hanging, type Row, restyled, span, windowStart, wrap } from '../rows/row.ts'
import { sentence } from '../rows/thread.ts'
import { t } from '../text/words.ts'
import type { Option, Sheet } from './sheet.ts'

/** A key pressed this soon after a sheet has changed was meant for the one before. */
const READ_AFTER_MS = 700
const FIELD = '\0field'
const FIELD_ROWS = 3

export interface Box {
  rows: Row[]
  isNeed: boolean
  /** Within the rows. */
  cursor: { x: number; y: number } | null
}

export interface Room {
  width: number
  height: number
}

/** One open sheet: its selection, its scroll and its request under way. */
export class Picker {
  private identity: string | null = null
  private chosen: string | null = null
  private isUnread = false
  private isBusy = false
  private problem: string | null = null
  private scroll = { top: 0, page: 1, hasSeenEnd: false }
  private readonly source: () => Sheet
  private readonly drafts: Map<string, Draft>
  private readonly redraw: () => void

  constructor(source: () => Sheet, drafts: Map<string, Draft>, redraw: () => void) {
    this.source = source
    this.drafts = drafts
    this.redraw = redraw
  }

  sheet(): Sheet {
    const sheet = this.source()
    if (sheet.identity === this.identity) return sheet
    if (this.identity !== null) this.waitToBeRead(sheet.identity)
    this.identity = sheet.identity
    this.chosen = this.problem = null
    this.scroll = { top: 0, page: 1, hasSeenEnd: false }
    return sheet
  }

  selected({ options, field, safe }: Sheet = this.sheet()): string | null {
    if (this.chosen === FIELD || options.some(({ id }) => id === this.chosen)) return this.chosen
    this.chosen = safe ?? (field ? FIELD : null)
    return this.chosen
  }

  select(id: string | null): void {
    this.sheet()
    if (!this.isUnread) this.chosen = id
  }

  press(key: Key, width: number): void {
    const sheet = this.sheet()
    if (this.isBusy) return
    const { field, options } = sheet
    const selected = this.selected(sheet)
    const draft = this.draft(sheet)
    const edited = field && (selected === FIELD || key.text !== undefined) && edit(draft, key, width - 2)
    this.problem = null
    if (field && edited) {
      this.drafts.set(field.id, edited)
      this.chosen = FIELD
    } else if (key.name === 'up' || key.name === 'down' || key.name === 'tab') this.move(sheet, key.name === 'up')
    else if (key.name === 'pageup') this.scroll.top -= this.scroll.page
    else if (key.name === 'pagedown') this.scroll.top += this.scroll.page
    else if (key.name !== 'enter' || this.isUnread) return
    else if (selected !== FIELD) this.decide(options.find(({ id }) => id === selected))
    else if (draft.text.trim()) void this.run(() => field?.submit(draft.text))
  }

  view({ width, height }: Room): Box {
    const sheet = this.sheet()
    const selected = this.selected(sheet)
    const field = this.fieldView(sheet, selected === FIELD, width, Math.min(FIELD_ROWS, Math.ceil(height / 8)))
    const foot = this.footRows(sheet, width).slice(0, Math.ceil(height / 5))
    const whole = sheet.body?.(width) ?? []
    const gap: Row[] = height > 12 ? [[]] : []
    const room = height - 1 - foot.length - field.rows.length - gap.length * 2
    const mostOptions = Math.max(1, room - Math.min(whole.length, Math.ceil(room / 2)))
    const options = optionRows(sheet.options, selected, width, mostOptions)
    const body = this.scrolled(whole, width, room - options.length)
    const title = clip(width, sheet.isNeed ? span(sheet.title, 'bold', 'need') : span(sheet.title, 'bold'))
    const above = [title, ...body, ...(body.length > 0 && options.length > 0 ? gap : []), ...options]
    return {
      rows: [...above, ...field.rows, ...gap, ...foot],
      isNeed: sheet.isNeed === true,
      cursor: selected === FIELD ? { x: field.cursor.x + 2, y: above.length + field.cursor.y } : null,
    }
  }

  private waitToBeRead(identity: string): void {
    this.isUnread = true
    setTimeout(() => {
      if (this.identity === identity) this.isUnread = false
      this.redraw()
    }, READ_AFTER_MS)
  }

  private draft({ field }: Sheet): Draft {
    return (field && this.drafts.get(field.id)) ?? draftOf()
  }

  /** The field comes last, and ↓ leads from it to the first option. */
  private move(sheet: Sheet, isUp: boolean): void {
    const ids = [...sheet.options.map(({ id }) => id), ...(sheet.field ? [FIELD] : [])]
    const selected = this.selected(sheet)
    const startsOver = selected === null || (selected === FIELD && !isUp)
    this.select(ids[startsOver ? 0 : ids.indexOf(selected) + (isUp ? -1 : 1)] ?? selected)
  }

  private decide(option: Option | undefined): void {
    if (option?.mustBeRead && !this.scroll.hasSeenEnd) this.problem = t.sheet.readToEnd
    else if (option) void this.run(option.run)
  }

  private async run(act: () => unknown): Promise<void> {
    const { identity } = this
    try {
      const request = act()
      this.isBusy = request instanceof Promise
      if (this.isBusy) await request
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      if (this.identity === identity) this.problem = error.message
    }
    this.isBusy = false
    this.redraw()
  }

  private scrolled(rows: Row[], width: number, height: number): Row[] {
    const page = rows.length <= height ? rows.length : Math.max(1, height - 1)
    const top = Math.max(0, Math.min(this.scroll.top, rows.length - page))
    this.scroll = { top, page, hasSeenEnd: this.scroll.hasSeenEnd || top + page >= rows.length }
    if (page === rows.length) return rows
    return [
      ...rows.slice(top, top + page),
      clip(width, span(t.sheet.scroll({ first: top + 1, last: top + page, count: rows.length }), 'need')),
    ]
  }

  private fieldView(sheet: Sheet, isOn: boolean, width: number, height: number): ReturnType<typeof viewDraft> {
    const draft = this.draft(sheet)
    const view = viewDraft(draft, width - 2, height)
    const rows = draft.text ? view.rows : [clip(width - 2, span(`${sheet.field?.label}…`, 'dim'))]
    return { ...view, rows: sheet.field ? hanging(pointer(isOn), rows) : [] }
  }

  private footRows({ keys }: Sheet, width: number): Row[] {
    if (this.isUnread) return [clip(width, span(t.sheet.changed, 'need'))]
    if (this.problem) return wrap(width, ...sentence(this.problem, 'bad'))
    return [clip(width, span(this.isBusy ? t.sheet.working : keys, 'dim'))]
  }
}

function pointer(isOn: boolean): ReturnType<typeof span> {
  return span(isOn ? '❯ ' : '  ', 'need')
}

function optionRows(options: Option[], selected: string | null, width: number, height: number): Row[] {
  const blocks = options.map(({ id, label, detail }) => {
    const isOn = id === selected
    const name = label.flatMap((part, index) => (isOn && index === 0 ? restyled([part], 'bold') : [part]))
    const rows =
      detail === undefined ? wrap(width - 2, ...name) : [clip(width - 2, ...name), clip(width - 2, span(detail, 'dim'))]
    return hanging(pointer(isOn), rows)
  })
  const at = options.findIndex(({ id }) => id === selected)
  const rows = blocks.flat()
  if (rows.length <= height) return rows
  const shown = Math.max(1, height - 1)
  const first = windowStart(rows.length, shown, blocks.slice(0, Math.max(at, 0)).flat().length)
  const more = [span(`  ${t.input.hidden(rows.length - shown)}`, 'dim')]
  return [...rows.slice(first, first + shown), more].slice(0, height)
}
