import * as z from 'zod'
import { asData } from '../../../manager/data.ts'
import type { Page } from '../../../store/pages.ts'
import { EVERY_LANE } from '../tool.ts'

const PAGE_CHARACTERS = 12_000
export const PAGE_ITEMS = 25
const FIELD_CHARACTERS = 400

export const FOR_READING = { lanes: EVERY_LANE, readOnly: true } as const

export const taskId = z.string().describe('The task’s id')
export const after = z.number().int().min(0).optional().describe('From the end of the page before')

function shortened(_key: string, value: unknown): unknown {
  if (value === null || value === '' || (Array.isArray(value) && value.length === 0)) return undefined
  return typeof value === 'string' && value.length > FIELD_CHARACTERS ? `${value.slice(0, FIELD_CHARACTERS)}…` : value
}

/** One line of JSON, so that no text in a record can pass for another record. Long fields are cut, empty ones left out. */
export function asLine(record: object): string {
  return JSON.stringify(record, shortened)
}

export function withNext(page: string, next: string | number | null): string {
  return next === null ? page : `${page}\nThere is more: call again with after = ${next}.`
}

export function recordsPage(source: string, { items, next }: Page<object>): string {
  if (items.length === 0) return withNext('None.', next)
  return withNext(asData(source, items.map(asLine).join('\n'), Number.POSITIVE_INFINITY), next)
}

export function sliceOf<Item>(items: Item[], start = 0): Page<Item> {
  const end = start + PAGE_ITEMS
  return { items: items.slice(start, end), next: end < items.length ? String(end) : null }
}

export function textPage(source: string, words: string, start = 0): string {
  const end = start + PAGE_CHARACTERS
  if (start >= words.length) return 'None.'
  return withNext(asData(source, words.slice(start, end), PAGE_CHARACTERS), end < words.length ? end : null)
}
