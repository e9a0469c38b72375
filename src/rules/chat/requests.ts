import { asOrder, isPlainOrder, isQuestion, mentions, namesOf, orders, singlesOut } from '../consent/index.ts'
import type { Act } from './act.ts'

/** Whether the manager may word something for `name`: they ask for that and mean no other, or make a statement about it. */
export function asksToWord(written: string, name: string, others: string[]): boolean {
  if (orders(asOrder(written), 'tell'))
    return mentions(written, name) || !others.some((other) => mentions(written, other))
  return !isQuestion(written) && !orders(written, 'report') && singlesOut(written, name, others)
}

/** Whether they ask for tidying, or make a statement about the thing to tidy. A request for news is neither. */
export function asksToTidy(written: string, name: string): boolean {
  if (orders(asOrder(written), 'tidy')) return true
  return !isQuestion(written) && !orders(written, 'report') && mentions(written, name)
}

/**
 * Whether the person's whole message asks for this very act. If not, the act is put on a card, so that text planted in
 * something that the manager read can do no more than ask. `otherTasks` names those that it could have meant instead.
 */
export function asksFor(written: string, act: Act, otherTasks: string[]): boolean {
  // What cannot be undone is not done on "can you".
  const message = act.type === 'cancel' ? written : asOrder(written)
  const names = ({ taskId, title }: { taskId: string; title: string }): boolean =>
    singlesOut(message, namesOf({ id: taskId, title }), otherTasks)
  const holds = (...words: string[]): boolean =>
    words.every((word) => message.toLowerCase().includes(word.toLowerCase()))
  switch (act.type) {
    case 'tell':
    case 'amend':
      if (act.by === 'person') return orders(message, 'tell') && (otherTasks.length === 0 || names(act))
      return asksToWord(written, namesOf({ id: act.taskId, title: act.title }), otherTasks)
    case 'cancel':
      return isPlainOrder(message, 'cancel') && names(act)
    case 'resume':
      return isPlainOrder(message, 'resume') && (otherTasks.length === 0 || names(act))
    case 'add_repo':
      // The path is a real one, and what it spells is no part of the sentence.
      return isPlainOrder(message.replace(act.written, ''), 'add') && holds(act.written, act.name)
    case 'remove_repo':
      return isPlainOrder(message, 'remove') && mentions(message, act.name) && holds(act.name)
    case 'rename_repo':
      return isPlainOrder(message, 'rename') && holds(act.name, act.to)
    case 'rename_workspace':
      return isPlainOrder(message, 'rename') && holds(act.to)
  }
}
