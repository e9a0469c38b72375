import { holdsActs } from '../rules/guard/acts.ts'
import type { Task } from '../rules/tasks/task.ts'
import { text } from '../rules/text/text.ts'
import { inWords } from '../rules/text/words.ts'
import type { SessionLink } from './adapter.ts'

/** Whether some commands must be denied even while the server is down. */
export function hasStandingOrder(task: Task): boolean {
  return holdsActs(task) || task.workplace.kind === 'shared'
}

/** The hook that comes before a tool call. It carries what it needs to deny those commands on its own. */
export function gateHookCommand(session: SessionLink): string[] {
  const task = session.task()
  const { base, branch, path, sharing } = task.workplace
  const context = { base: base ?? '', branch, own: task.guard.own }
  const roots = sharing?.map(({ root }) => root)
  const standingOrder = {
    ...(holdsActs(task) ? { context, reason: inWords(text('tell_act_unreachable')) } : {}),
    ...(roots ? { shared: { path, roots, reason: inWords(text('tell_no_git_unreachable')) } } : {}),
  }
  return [...session.vigie.hookCommand, 'gate', ...(hasStandingOrder(task) ? [JSON.stringify(standingOrder)] : [])]
}
