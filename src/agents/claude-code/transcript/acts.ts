import { SHELL_TOOLS } from '../../../guard/shell-tools.ts'
import { isPrCreatingTool, mayCreatePr, prsCreatedByCommand, prsCreatedByTool } from '../../created-prs.ts'
import type { Batch } from '../../transcript/batch.ts'
import { type Json, textsOf } from '../../transcript/json.ts'
import type { Memory, OpenCall } from './memory.ts'

const MAX_OPEN_CALLS = 64
const MAX_OPEN_CHARACTERS = 256 * 1024

/** A result does not repeat its call's input, so that is kept until then. The newest is kept whatever its size. */
export function rememberCall(ref: string, call: Json, memory: Memory): void {
  const name = call.get('name').tag()
  const isShell = SHELL_TOOLS.includes(name)
  if ((!isShell && !isPrCreatingTool(name)) || memory.calls.some((other) => other.ref === ref)) return
  const { calls } = memory
  calls.push({ ref, command: isShell ? call.get('input').get('command').string() : null, hasStarted: false })
  let size = 0
  for (const { command } of calls) size += command?.length ?? 0
  while (calls.length > MAX_OPEN_CALLS || (calls.length > 1 && size > MAX_OPEN_CHARACTERS))
    size -= calls.shift()?.command?.length ?? 0
}

function started(call: OpenCall, batch: Batch): void {
  if (call.command && !call.hasStarted)
    batch.addOnce({ type: 'command_ran', at: batch.at, ref: call.ref, command: call.command })
  call.hasStarted = true
}

/** A command counts from its start: it may run for an hour, or outlive the agent. */
export function callStarted(ref: string, line: Json, batch: Batch, memory: Memory): void {
  rememberCall(ref, line, memory)
  const call = memory.calls.findLast((other) => other.ref === ref)
  if (call) started(call, batch)
}

export function callEnded(ref: string, result: Json, wasGranted: boolean, batch: Batch, memory: Memory): void {
  const position = memory.calls.findLastIndex((other) => other.ref === ref)
  const [call] = position < 0 ? [] : memory.calls.splice(position, 1)
  if (!call) return
  const output = (): string => textsOf(result.get('content')).join('\n')
  const hasFailed = result.get('is_error').isTrue()
  // That is how a call is refused for its input, or cancelled with a sibling.
  if (!wasGranted || (hasFailed && output().startsWith('<tool_use_error>'))) return
  started(call, batch)
  const { command } = call
  if (hasFailed || (command !== null && !mayCreatePr(command))) return
  for (const url of command === null ? prsCreatedByTool(output()) : prsCreatedByCommand(command, output()))
    batch.addOnce({ type: 'pr_created', url })
}
