import { t } from './words.ts'

const clock = new Intl.DateTimeFormat(t.locale, { timeStyle: 'short' })
const dayAndClock = new Intl.DateTimeFormat(t.locale, {
  day: 'numeric',
  month: 'short',
  hour: '2-digit',
  minute: '2-digit',
})
const whole = new Intl.DateTimeFormat(t.locale, { dateStyle: 'full', timeStyle: 'medium' })
const longDay = new Intl.DateTimeFormat(t.locale, { weekday: 'long', day: 'numeric', month: 'long' })
const shortDay = new Intl.DateTimeFormat(t.locale, { day: 'numeric', month: 'short', timeZone: 'UTC' })
const rough = new Intl.NumberFormat(t.locale, { notation: 'compact', maximumSignificantDigits: 3 })
const weekday = new Intl.DateTimeFormat(t.locale, { weekday: 'short' })
const month = new Intl.DateTimeFormat(t.locale, { month: 'long', year: 'numeric' })

function inUnit(unit: string, unitDisplay: 'narrow' | 'short'): Intl.NumberFormat {
  return new Intl.NumberFormat(t.locale, { style: 'unit', unit, unitDisplay, maximumFractionDigits: 1 })
}

const AGES = [
  { size: 86_400_000, words: inUnit('day', 'narrow') },
  { size: 3_600_000, words: inUnit('hour', 'narrow') },
  { size: 60_000, words: inUnit('minute', 'narrow') },
]
const seconds = inUnit('second', 'narrow')
const kilobytes = inUnit('kilobyte', 'short')
const megabytes = inUnit('megabyte', 'short')

export function isToday(at: string | number | Date): boolean {
  return new Date(at).toDateString() === new Date().toDateString()
}

/** The time alone when it is today's. */
export function formatTime(at: string | number): string {
  return (isToday(at) ? clock : dayAndClock).format(new Date(at))
}

export function formatWholeTime(at: string): string {
  return whole.format(new Date(at))
}

export function formatClock(at: string): string {
  return clock.format(new Date(at))
}

export function formatDay(date: Date): string {
  return longDay.format(date)
}

export function formatDayNumber(date: Date): string {
  return formatCount(date.getDate())
}

export function formatWeekday(date: Date): string {
  return weekday.format(date)
}

export function formatMonth(date: Date): string {
  return month.format(date)
}

export function formatAge(at: string, now: number): string {
  const ageMs = now - Date.parse(at)
  const unit = AGES.find(({ size }) => ageMs >= size)
  return unit ? unit.words.format(Math.floor(ageMs / unit.size)) : t.now
}

/** A date with no time, such as 2030-01-31. */
export function formatDate(date: string): string {
  return shortDay.format(new Date(date))
}

export function formatDuration(durationMs: number): string {
  const unit = AGES.find(({ size }) => durationMs >= size)
  return unit ? unit.words.format(durationMs / unit.size) : seconds.format(durationMs / 1000)
}

export function formatRoughCount(count: number): string {
  return rough.format(count)
}

export function formatBytes(bytes: number): string {
  return bytes >= 1e6 ? megabytes.format(bytes / 1e6) : kilobytes.format(Math.ceil(bytes / 100) / 10)
}

export function formatCount(count: number): string {
  return count.toLocaleString(t.locale)
}

export function shortHash(hash: string): string {
  return hash.slice(0, 8)
}
