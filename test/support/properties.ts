import fc from 'fast-check'

const { VIGIE_CASES, VIGIE_SEED } = process.env
const factor = Number(VIGIE_CASES ?? 1)
/** An ordinary run tries the same cases each time. A longer one looks for new ones, and a failure prints its seed. */
const seed = Number(VIGIE_SEED ?? (VIGIE_CASES ? Date.now() : 1))

/** The options of a property that tries this many cases in an ordinary run. */
export function tries(count: number) {
  return { numRuns: Math.ceil(count * factor) }
}

fc.configureGlobal({ seed, ...tries(100) })
