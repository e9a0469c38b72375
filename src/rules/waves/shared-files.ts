import { record } from '../change.ts'
import { Refusal } from '../refusal.ts'
import { headline, text, verbatim } from '../text/text.ts'
import type { Entry, QueueChange } from './queue.ts'

const UNCOMMITTED_ENTRIES = 2000

/** Blank lines and line endings say nothing, so they belong to nobody. */
function linesOf(content: string): string[] {
  return content
    .split(/\r?\n/)
    .map((line) => line.trimEnd())
    .filter(Boolean)
}

/** Each known line accounts for one copy of itself. */
export function linesBeyond(content: string, known: string[]): string[] {
  const counts = new Map<string, number>()
  for (const line of known.flatMap(linesOf)) counts.set(line, (counts.get(line) ?? 0) + 1)
  return linesOf(content).filter((line) => {
    const left = counts.get(line) ?? 0
    counts.set(line, left - 1)
    return left <= 0
  })
}

/** What to append so that the words stand on lines of their own, with the file's line endings. */
export function asAppendix(content: string, words: string): string {
  const start = content === '' || content.endsWith('\n') ? '' : '\n'
  const lines = `${start}${words.replaceAll('\r\n', '\n').replace(/\n?$/, '\n')}`
  return content.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines
}

/** It is recorded before it is written, so that a crash leaves no line that nobody owns. */
export function recordEntry(change: QueueChange, entry: Omit<Entry, 'number' | 'by'>): number {
  const queue = change.unit
  if (queue.entries.length >= UNCOMMITTED_ENTRIES)
    throw new Refusal('conflict', 'shared_too_many_entries', { limit: UNCOMMITTED_ENTRIES })
  const number = ++queue.entryCount
  queue.entries.push({ ...entry, number, by: change.actor })
  record(change, text('journal_entry_recorded', { path: entry.path, repo: entry.repo }), verbatim(headline(entry.text)))
  if (entry.offset !== null) change.effects.add('write_entries')
  return number
}

export function entryWritten({ unit }: QueueChange, number: number): void {
  for (const entry of unit.entries) if (entry.number === number) entry.offset = null
}

export function forgetEntries({ unit }: QueueChange, numbers: number[]): void {
  unit.entries = unit.entries.filter(({ number }) => !numbers.includes(number))
}

/** The highest number that these files already give to a change, so that a series goes on where it was. */
export function highestChange(prefix: string, contents: string[]): number {
  const pattern = new RegExp(`(?<![\\w-])${prefix.replace(/[^\w]/g, '\\$&')}(\\d{1,9})\\b`, 'g')
  const found = contents.flatMap((content) => [...content.matchAll(pattern)])
  return found.reduce((highest, [, digits]) => Math.max(highest, Number(digits)), 0)
}

/** Repositories with one prefix share one series. */
export function reserveChange(change: QueueChange, prefix: string, above: number): string {
  const { numbers } = change.unit
  const series = numbers.find((known) => known.prefix === prefix) ?? { prefix, last: 0 }
  if (series.last === 0) numbers.push(series)
  series.last = Math.max(series.last, above) + 1
  const id = `${prefix}${series.last}`
  record(change, text('journal_change_reserved', { id }))
  return id
}
