import { SHELL_TOOLS } from '../../guard/shell-tools.ts'
import { unsentAmendments } from '../../rules/amendments/holding.ts'
import type { AgentFact } from '../../rules/facts.ts'
import type { Message } from '../../rules/messages/message.ts'
import type { Task } from '../../rules/tasks/task.ts'
import type { SessionLink } from '../adapter.ts'
import { isPrCreatingTool, prsCreatedByCommand, prsCreatedByTool } from '../created-prs.ts'
import type { Payload } from './payload.ts'

/** Claude Code cuts a longer denial short, or moves it to a file. */
const DENIAL_ROOM_CHARACTERS = 8000
const QUEUED_WITHIN_MS = 3000
const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit']

function commandOf({ tool_name: tool, tool_input: { command } }: Payload): string | null {
  return SHELL_TOOLS.includes(tool) && typeof command === 'string' ? command : null
}

function editsOf({ tool_name: tool, tool_input: input }: Payload): string[] {
  const path = input.file_path ?? input.notebook_path
  return EDITING_TOOLS.includes(tool) && typeof path === 'string' ? [path] : []
}

/** Returns the words to deny the call with, if it must be. */
export async function askGate(session: SessionLink, payload: Payload): Promise<string | null> {
  const call = { ref: payload.tool_use_id ?? '', command: commandOf(payload), bySubagent: Boolean(payload.agent_id) }
  const denial = await session.gate({
    ...call,
    edits: editsOf(payload),
    folder: payload.cwd,
    roomCharacters: DENIAL_ROOM_CHARACTERS,
  })
  return denial && [...denial.amendments, denial.reason].join('\n\n')
}

/** The main agent's batch is over. It is kept there until an amendment sent as a message is sure to be read next. */
export async function atPause(session: SessionLink): Promise<void> {
  const waiting = (): Message[] => session.task().messages.filter(({ status }) => status === 'waiting')
  const unsent = unsentAmendments(session.task()).map(({ id }) => id)
  if (waiting().some(({ wakes }) => wakes)) await session.deliverAtPause()
  if (session.task().holding.length === 0) return
  const isOnItsWay = ({ id, send }: Message): boolean => unsent.includes(id) && send?.stage === 'complete'
  const patience = AbortSignal.timeout(QUEUED_WITHIN_MS)
  while (!patience.aborted && waiting().some(isOnItsWay)) await session.nextChange(patience)
  await session.observe([{ type: 'calls_ended' }])
}

function wordsIn(response: unknown): string {
  if (typeof response !== 'object' || response === null) return String(response)
  return Object.values(response).map(wordsIn).join('\n')
}

/** What the transcript would have said of a call that has run, when it cannot be read. */
export function unreadCall(task: Task, payload: Payload): AgentFact[] {
  const { tool_use_id: ref, tool_name: tool, tool_response: response } = payload
  if (!task.transcriptProblem || !ref) return []
  const at = Date.now()
  const command = commandOf(payload)
  const facts: AgentFact[] = []
  if (task.dialogs.some(({ dialog }) => dialog.ref === ref))
    facts.push({ type: 'dialog_closed', at, ref, outcome: { verdict: 'granted', by: 'unknown', answers: [] } })
  if (command !== null) facts.push({ type: 'command_ran', at, ref, command })
  if (response === undefined || (command === null && !isPrCreatingTool(tool))) return facts
  const urls = command === null ? prsCreatedByTool(wordsIn(response)) : prsCreatedByCommand(command, wordsIn(response))
  return [...facts, ...urls.map((url) => ({ type: 'pr_created', url }) as const)]
}
