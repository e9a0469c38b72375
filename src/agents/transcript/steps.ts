import type { Step } from '../../rules/facts.ts'

/** Both agents' to-do tools use the same words. */
export function stepStatus(word: string): Step['status'] {
  if (word === 'completed') return 'done'
  return word === 'in_progress' || word === 'inProgress' ? 'active' : 'pending'
}
