const ROUND_FACTORS = [1, 2, 4, 6, 8, 10]
const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000]
const ROUND_TIMES = [2 * SECOND, 10 * SECOND, 30 * SECOND, ...[2, 10, 30, 60].map((count) => count * MINUTE)].concat(
  [2, 6, 12].map((count) => count * HOUR),
)

/** The top of an axis that holds `highest`: a round number, whose half is whole too. */
export function roundCount(highest: number): number {
  if (highest <= 2) return 2
  const power = 10 ** Math.floor(Math.log10(highest))
  return power * (ROUND_FACTORS.find((factor) => factor * power >= highest) ?? 10)
}

export function roundTime(highestMs: number): number {
  return ROUND_TIMES.find((time) => time >= highestMs) ?? DAY * roundCount(highestMs / DAY)
}
