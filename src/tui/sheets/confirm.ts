import { span, wrap } from '../rows/row.ts'
import { t } from '../text/words.ts'
import type { Desk, Sheet } from './sheet.ts'

export function confirmFirst(desk: Desk, question: string, verb: string, run: () => Promise<void>): void {
  const sheet: Sheet = {
    identity: question,
    title: verb,
    isNeed: true,
    body: (width) => wrap(width, span(question)),
    options: [
      { id: 'yes', label: [span(verb)], run },
      { id: 'no', label: [span(t.sheet.cancel)], run: desk.back },
    ],
    safe: 'no',
    keys: t.sheet.keys,
  }
  desk.open(() => sheet)
}
