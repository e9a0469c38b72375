export function startOfMonth(date: Date, monthsLater = 0): Date {
  return new Date(date.getFullYear(), date.getMonth() + monthsLater, 1)
}

/** The whole weeks that cover a month, in local time. `firstWeekday` is 1 for Monday and 7 for Sunday. */
export function weeksOf(month: Date, firstWeekday: number): Date[][] {
  const [year, index] = [month.getFullYear(), month.getMonth()]
  const daysBefore = (startOfMonth(month).getDay() - firstWeekday + 7) % 7
  const length = Math.ceil((daysBefore + new Date(year, index + 1, 0).getDate()) / 7)
  return Array.from({ length }, (_, week) =>
    Array.from({ length: 7 }, (_, day) => new Date(year, index, 1 - daysBefore + week * 7 + day)),
  )
}

export function isSameDay(one: Date, other: Date): boolean {
  return one.toDateString() === other.toDateString()
}
