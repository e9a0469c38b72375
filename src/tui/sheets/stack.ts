import type { Draft } from '../input/editor.ts'
import { receiptRows } from '../rows/thread.ts'
import type { Mirror } from '../server/mirror.ts'
import type { Transcript } from '../transcript.ts'
import { asksSheet } from './asks.ts'
import { goalsSheet } from './goals.ts'
import { turnOnSheet } from './manager.ts'
import { Picker } from './picker.ts'
import type { Desk } from './sheet.ts'

const FIRST_SHEETS = { asks: asksSheet, goals: goalsSheet, manager: turnOnSheet }

/** The sheets that stand in for the input, each opened from the one before. */
export interface Stack {
  top: () => Picker | undefined
  /** Opens this one in place of any other, or closes it if it is open. */
  toggle: (name: keyof typeof FIRST_SHEETS) => void
  back: () => void
  close: () => void
}

export function createStack(mirror: Mirror, transcript: Transcript, redraw: () => void): Stack {
  const drafts = new Map<string, Draft>()
  let pickers: Picker[] = []

  const desk: Desk = {
    mirror,
    open: (sheet) => void pickers.push(new Picker(sheet, drafts, redraw)),
    back: () => void pickers.pop(),
    async carryOut(request, receipt, field = '') {
      const asker = pickers.at(-1)
      await request()
      transcript.passages.push((width) => receiptRows(receipt, width))
      drafts.delete(field)
      await mirror.refresh()
      if (pickers.at(-1) !== asker) return
      const hasMore = pickers.length > 1 && pickers[0]?.sheet().options.length !== 0
      pickers = pickers.slice(0, hasMore ? 1 : 0)
    },
  }

  return {
    top: () => pickers.at(-1),
    toggle(name) {
      const wasOpen = pickers[0]?.sheet().identity === name
      pickers = []
      if (!wasOpen) desk.open(() => FIRST_SHEETS[name](desk))
    },
    back: desk.back,
    close: () => void pickers.splice(0),
  }
}
