import { holdsActs } from '../rules/guard/acts.ts'
import { text } from '../rules/text/text.ts'
import { inWords } from '../rules/text/words.ts'
import type { SessionLink } from './adapter.ts'

/** The hook that comes before a tool call. Where acts are held, it carries what it needs to deny them on its own. */
export function gateHookCommand(session: SessionLink): string[] {
  const task = session.task()
  const { base, branch } = task.workplace
  const context = { base: base ?? '', branch, own: task.guard.own }
  const standingOrder = { context, reason: inWords(text('tell_act_unreachable')) }
  return [...session.vigie.hookCommand, 'gate', ...(holdsActs(task) ? [JSON.stringify(standingOrder)] : [])]
}
