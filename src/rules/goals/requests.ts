import { type Ask, isOpen } from '../asks/ask.ts'
import type { ChatMessage } from '../chat/entry.ts'
import { asksToWord } from '../chat/requests.ts'
import { namesOf, singlesOut } from '../consent/index.ts'
import { Refusal } from '../refusal.ts'
import type { Goal } from './goal.ts'
import { type Control, controlsOf } from './lifecycle.ts'
import { topicOf } from './topics.ts'

/** Where the act could be meant for several goals, their words must say which, or answer a question about that. */
export function requireClearTarget(message: ChatMessage, goal: Goal, goals: Goal[], control: Control): void {
  const rivals = goals.filter((other) => other.id !== goal.id && controlsOf(other).includes(control))
  if (rivals.length === 0 || message.about || singlesOut(message.text, namesOf(goal), rivals.map(namesOf))) return
  throw new Refusal('conflict', 'goal_target_unclear', { ids: [goal, ...rivals].map(({ id }) => id).join(', ') })
}

/** A goal acts on its notes with nobody watching, so text planted in what the chat has read must not become one. */
export function requireNoteAsked({ text }: ChatMessage, goal: Goal, goals: Goal[]): void {
  const others = goals.filter(({ id }) => id !== goal.id).map(namesOf)
  if (!asksToWord(text, namesOf(goal), others)) throw new Refusal('forbidden', 'goal_note_not_asked')
}

/** The ask that stands for merging exactly that PR at that commit. */
export function mergeAskFor({ asks, pr }: Goal, number: number | null, commit: string): Ask {
  const ask = asks.find((one) => isOpen(one) && topicOf(one) === 'merge')
  if (!ask || !pr) throw new Refusal('conflict', 'goal_nothing_to_merge')
  if (number !== (pr.hosted?.number ?? null) || !pr.head.startsWith(commit))
    throw new Refusal('conflict', 'goal_other_pr')
  return ask
}
