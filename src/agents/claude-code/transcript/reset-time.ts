const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']
const EPOCH = /\|(\d{10})\b/
const CLOCK =
  /resets?(?: at)? (?:(?<month>[a-z]{3}) (?<day>\d\d?)(?:, \d{4})?(?:,| at)? )?(?<hour>\d\d?)(?::(?<minute>\d\d))? ?(?<half>[ap])m(?: \((?<zone>[^)]+)\))?/i

/** When a usage limit resets, from "…|1760000000", "resets 3pm (Europe/Paris)" or "resets Oct 9, 3:30pm (UTC)". */
export function resetTime(message: string, saidAt: number): number | null {
  const epoch = EPOCH.exec(message)?.[1]
  if (epoch) return Number(epoch) * 1000
  const said = CLOCK.exec(message)?.groups
  const wallClock = said && wallClockIn(said.zone)
  if (!said || !wallClock) return null

  const hour = (Number(said.hour) % 12) + (said.half?.toLowerCase() === 'p' ? 12 : 0)
  const minute = Number(said.minute ?? 0)
  const month = MONTHS.indexOf(said.month?.toLowerCase() ?? '')
  const now = wallClock(saidAt)
  const today = new Date(now)
  const wall = [0, 1]
    .map((later) =>
      month < 0
        ? Date.UTC(today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate() + later, hour, minute)
        : Date.UTC(today.getUTCFullYear() + later, month, Number(said.day), hour, minute),
    )
    .find((candidate) => candidate >= now)
  if (wall === undefined) return null
  // The zone's offset may change between now and then.
  const guess = wall - (now - startOfMinute(saidAt))
  return wall - (wallClock(guess) - guess)
}

function startOfMinute(at: number): number {
  return Math.floor(at / 60_000) * 60_000
}

/** What the zone's clocks show at a time, to the minute, counted as if it were UTC. Null for an unknown zone. */
function wallClockIn(timeZone: string | undefined): ((at: number) => number) | null {
  try {
    const format = new Intl.DateTimeFormat('en-US', {
      timeZone,
      dateStyle: 'medium',
      timeStyle: 'short',
      hourCycle: 'h23',
    })
    return (at) => {
      const parts = new Map(format.formatToParts(at).map(({ type, value }) => [type, value]))
      const part = (type: Intl.DateTimeFormatPartTypes): number => Number(parts.get(type))
      const month = MONTHS.indexOf(parts.get('month')?.toLowerCase() ?? '')
      return Date.UTC(part('year'), month, part('day'), part('hour'), part('minute'))
    }
  } catch {
    return null
  }
}
