import type { Row, Span } from '../rows/row.ts'
import type { Mirror } from '../server/mirror.ts'

export interface Option {
  /** The selection follows this, so that no change in a list moves it to something else. */
  id: string
  label: Span[]
  /** A second row. Both are then cut to the width. */
  detail?: string
  /** It does not run until the last row of the sheet's body has been on screen. */
  mustBeRead?: boolean
  /** Its refusal is shown on the sheet. */
  run: () => unknown
}

/** A box of choices. It is made again from the mirror each time that it is drawn or gets a key. */
export interface Sheet {
  /** What is being decided on. When it changes, the selection is dropped and must be made again. */
  identity: string
  title: string
  isNeed?: boolean
  body?: (width: number) => Row[]
  options: Option[]
  /** The option that is selected at first, which must be harmless. */
  safe?: string
  /** Its text is kept under `id` until it has been sent. */
  field?: { id: string; label: string; submit: (text: string) => unknown }
  keys: string
}

/** What sheets act through. */
export interface Desk {
  mirror: Mirror
  open: (sheet: () => Sheet) => void
  back: () => void
  /** Makes the request, prints the receipt, forgets a field's text, and returns to the list. */
  carryOut: (request: () => Promise<unknown>, receipt: string, field?: string) => Promise<void>
}
