/** `npm run chaos` sets it. The suite runs the short version. */
export const size: { seed: number; kills: number; isFull: boolean } = process.env.VIGIE_CHAOS
  ? { ...JSON.parse(process.env.VIGIE_CHAOS), isFull: true }
  : { seed: 1, kills: 6, isFull: false }

export function printCounts(title: string, counts: Record<string, number>) {
  const lines = Object.entries(counts).map(([name, count]) => `  ${name.padEnd(16)}${String(count).padStart(6)}`)
  if (size.isFull) console.log([title, ...lines].join('\n'))
}
