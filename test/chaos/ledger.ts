export const KINDS = [
  'launch',
  'milestone',
  'question',
  'answer',
  'message',
  'amendment',
  'delivery',
  'finish',
  'merge',
  'ticket',
  'turn',
  'draft',
] as const

/** `unknown`: the server died before it replied, so the act may have been made or not. */
type Outcome = 'acknowledged' | 'refused' | 'unknown'

export interface Entry {
  kind: (typeof KINDS)[number]
  /** Found nowhere but in this act and in what comes of it. */
  words: string
  /** The words of its task's launch. */
  task: string
  outcome: Outcome
  /** The agent was told that its report was kept for later. */
  spooled?: boolean
  /** How often a person sent it again, on being told that it may not have arrived. */
  retries?: number
}

/** What was asked of Vigie and what it replied, kept where no fault of the server can reach. */
export function createLedger() {
  const entries: Entry[] = []
  return {
    entries,
    open(kind: Entry['kind'], task?: string): Entry {
      const words = `${kind}-${String(entries.length).padStart(6, '0')}`
      const entry: Entry = { kind, words, task: task ?? words, outcome: 'unknown' }
      entries.push(entry)
      return entry
    },
    counts() {
      const count = (isCounted: (entry: Entry) => unknown) => entries.filter(isCounted).length
      const acknowledged = (kind: string) => count((entry) => entry.kind === kind && entry.outcome === 'acknowledged')
      return {
        ...Object.fromEntries(KINDS.map((kind) => [kind, acknowledged(kind)])),
        spooled: count(({ spooled }) => spooled),
        retried: count(({ retries }) => retries),
        unanswered: count(({ outcome }) => outcome === 'unknown'),
        refused: count(({ outcome }) => outcome === 'refused'),
      }
    },
  }
}
