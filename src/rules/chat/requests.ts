import { isPlainOrder, isQuestion, orders, singlesOut } from '../consent/index.ts'
import type { Act } from './act.ts'

/**
 * Whether the person's whole message asks for this very act. If not, the act is put on a card, so that text planted in
 * something that the manager read can do no more than ask. `otherTasks` names those that it could have meant instead.
 */
export function asksFor(message: string, act: Act, otherTasks: string[]): boolean {
  const names = ({ taskId, title }: { taskId: string; title: string }): boolean =>
    singlesOut(message, `${taskId}\n${title}`, otherTasks)
  const holds = (...words: string[]): boolean =>
    words.every((word) => message.toLowerCase().includes(word.toLowerCase()))
  switch (act.type) {
    case 'tell':
    case 'amend':
      if (act.by === 'person') return orders(message, 'tell') && (otherTasks.length === 0 || names(act))
      return orders(message, 'tell') || (!isQuestion(message) && names(act))
    case 'cancel':
      return isPlainOrder(message, 'cancel') && names(act)
    case 'resume':
      return isPlainOrder(message, 'resume') && (otherTasks.length === 0 || names(act))
    case 'add_repo':
      // The path is a real one, and what it spells is no part of the sentence.
      return isPlainOrder(message.replace(act.written, ''), 'add') && holds(act.written, act.name)
    case 'remove_repo':
      return isPlainOrder(message, 'remove') && singlesOut(message, act.name, []) && holds(act.name)
    case 'rename_repo':
      return isPlainOrder(message, 'rename') && holds(act.name, act.to)
    case 'rename_workspace':
      return isPlainOrder(message, 'rename') && holds(act.to)
  }
}
