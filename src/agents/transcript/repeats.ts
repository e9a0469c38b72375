import type { AgentFact } from '../../rules/facts.ts'

/** The latest time at which a type of fact was given, and how many were given at that very time. */
type Marks = Partial<Record<AgentFact['type'], { at: number; count: number }>>

/** Lets a rewritten file be read again from its start without giving the same facts twice. */
export interface Repeats {
  conversation: string | null
  given: Marks
  /** What had been given when the file was rewritten, until the new reading passes it. */
  expected: Marks
}

export function noRepeats(): Repeats {
  return { conversation: null, given: {}, expected: {} }
}

export function expectRepeats(repeats: Repeats): Repeats {
  return { ...structuredClone(repeats), expected: structuredClone(repeats.given) }
}

/** Another conversation at the same path repeats nothing, however old its lines. */
export function noteFirstConversation(repeats: Repeats, conversation: string): void {
  if (repeats.conversation !== null && repeats.conversation !== conversation) Object.assign(repeats, noRepeats())
  repeats.conversation = conversation
}

/** Whether this fact was never given before. If so, it now counts as given. */
export function claim(repeats: Repeats, type: AgentFact['type'], at: number): boolean {
  const expected = repeats.expected[type]
  if (expected) {
    if (at < expected.at) return false
    if (at === expected.at && expected.count > 0) {
      expected.count -= 1
      return false
    }
    delete repeats.expected[type]
  }
  const given = repeats.given[type]
  if (!given || at > given.at) repeats.given[type] = { at, count: 1 }
  else if (at === given.at) given.count += 1
  return true
}
