import type { ToolCall } from '../agents/adapter.ts'
import { marked } from '../agents/marker.ts'
import { holdCall, unsentAmendments } from '../rules/amendments/holding.ts'
import { actsIn, judgeCall } from '../rules/guard/acts.ts'
import type { Task } from '../rules/tasks/task.ts'
import { text } from '../rules/text/text.ts'
import { inWords } from '../rules/text/words.ts'
import type { App } from './app.ts'
import { changeTask } from './decide.ts'

/** Returns why a tool call must not run, in words for the agent. Nearly every call passes without a write. */
export async function gateCall(app: App, task: Task, { ref, command, bySubagent }: ToolCall): Promise<string | null> {
  // An amendment is for the main agent: a sub-agent would take it away with it.
  const isAmended = !bySubagent && (task.holding.length > 0 || unsentAmendments(task).length > 0)
  const isGuarded = command !== null && task.guard.mode === 'hold' && actsIn(task, command, app.policy).length > 0
  if (!isAmended && !isGuarded) return null
  return changeTask(app, task.id, (change) => {
    const amendments = bySubagent ? [] : holdCall(change)
    if (amendments.length > 0) {
      return [...amendments.map(({ id, body }) => marked(id, inWords(body))), inWords(text('tell_call_held'))].join(
        '\n\n',
      )
    }
    const denial = command === null ? null : judgeCall(change, { ref, line: command })
    return denial && inWords(denial)
  })
}
