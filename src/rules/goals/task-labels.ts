import type { Label, Task } from '../tasks/task.ts'
import { type Text, text } from '../text/text.ts'

export function whyHeld({ goal }: Task): Text | null {
  if (goal?.hold === 'paused' || goal?.hold === 'budget') return text(`why_goal_${goal.hold}`)
  return goal && !goal.released ? text('why_goal_not_run', { id: goal.id }) : null
}

/** What its goal says of a task that has started and has no ask, if anything. */
export function labelInGoal({ goal, turn, session }: Task): [Label, Text] | null {
  if (goal?.integrating) return ['working', text('why_integrating')]
  if (goal?.restart) return ['working', text('why_restarting')]
  if (goal?.stop?.cause !== 'integration' || turn.open) return null
  return [session.phase === 'closed' ? 'session_closed' : 'idle', text('ask_not_integrated')]
}
