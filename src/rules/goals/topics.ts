import type { Ask } from '../asks/ask.ts'
import { closeByFact, openAsks } from '../asks/lifecycle.ts'
import type { Text } from '../text/text.ts'
import type { GoalChange } from './goal.ts'

/** What a goal's ask is about, which decides what an answer does. */
export type Topic = 'control' | 'merge' | 'draft' | 'review' | 'publish' | 'branch' | 'feedback' | 'budget' | 'stalled'

export function about(topic: Topic): Ask['cause'] {
  return { type: 'unit', topic }
}

export function topicOf({ cause }: Ask): string | null {
  return cause.type === 'unit' ? cause.topic : null
}

export function topicGone(change: GoalChange, topic: Topic, why: Text): void {
  const asks = openAsks(change).filter((ask) => topicOf(ask) === topic)
  closeByFact(change, asks, { rule: 'cause_gone', fact: String(change.now), why })
}
