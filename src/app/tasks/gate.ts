import type { Denial, ToolCall } from '../../agents/adapter.ts'
import { marked } from '../../agents/marker.ts'
import { holdCall, isCallHeld, unsentAmendments } from '../../rules/amendments/holding.ts'
import { isActHeld, judgeCall } from '../../rules/guard/acts.ts'
import { type Message, signed } from '../../rules/messages/message.ts'
import type { Task, TaskChange } from '../../rules/tasks/task.ts'
import { text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { gateSharedCall } from '../waves/gate.ts'

function denyForAmendments(change: TaskChange, roomCharacters = Infinity): Denial {
  const wordsOf = ({ id, sender, body }: Message): string => marked(id, inWords(signed(sender, body)))
  const canCarry = unsentAmendments(change.unit).map(wordsOf).join('').length <= roomCharacters
  const amendments = holdCall(change, canCarry).map(wordsOf)
  return { reason: inWords(text(canCarry ? 'tell_call_held' : 'tell_call_held_for_message')), amendments }
}

/** Returns why a tool call must not run, in words for the agent. Nearly every call passes without a write. */
export async function gateCall(app: App, task: Task, call: ToolCall): Promise<Denial | null> {
  const { ref, command, bySubagent } = call
  // An amendment is for the main agent: a sub-agent would take it away with it.
  const isAmended = (current: Task): boolean => !bySubagent && isCallHeld(current)
  const refusal = task.workplace.kind === 'shared' && !isAmended(task) ? await gateSharedCall(app, task, call) : null
  if (refusal) return { reason: inWords(refusal), amendments: [] }
  if (!isAmended(task) && (command === null || !isActHeld(task, command, app.policy))) return null
  return changeTask(app, task.id, (change) => {
    if (isAmended(change.unit)) return denyForAmendments(change, call.roomCharacters)
    const why = command === null ? null : judgeCall(change, { ref, line: command })
    return why && { reason: inWords(why), amendments: [] }
  })
}
