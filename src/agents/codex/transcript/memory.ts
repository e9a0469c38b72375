export interface Memory {
  /** Rollouts before about 0.100 have no event for the start or the end of a turn. */
  marksTurns: boolean
  /** Where a sub-agent's own lines start, after its copy of its parent's. */
  ownFromOrdinal: number
  isPlanning: boolean
  isReviewing: boolean
  /** The thread's total, as last reported. */
  tokens: number | null
  /** When the limit that is used up resets. */
  resetsAt: number | null
  /** Some versions log a prompt both as an event and as an item. */
  lastPrompt: { source: 'event' | 'item'; opening: string } | null
  /** Vigie's messages that were put into the history since usage was last told. */
  injected?: string[]
}

export function newMemory(): Memory {
  return {
    marksTurns: false,
    ownFromOrdinal: 0,
    isPlanning: false,
    isReviewing: false,
    tokens: null,
    resetsAt: null,
    lastPrompt: null,
  }
}
