type Recall<Value> = (key: string, lookUp: () => Promise<Value>) => Promise<Value>

const rememberForMs = 10 * 60_000

/** Remembers answers that seldom change. A failure is not remembered. */
export function shortMemory<Value>(now: () => number): Recall<Value> {
  const answers = new Map<string, { value: Value; until: number }>()
  return async (key, lookUp) => {
    for (const [name, { until }] of answers) if (until <= now()) answers.delete(name)
    const known = answers.get(key)
    if (known) return known.value
    const value = await lookUp()
    answers.set(key, { value, until: now() + rememberForMs })
    return value
  }
}
