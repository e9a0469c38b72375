import { shellQuote } from '../../../host/shell.ts'
import { isPrCreatingTool, mayCreatePr, prsCreatedByCommand, prsCreatedByTool } from '../../created-prs.ts'
import type { Batch } from '../../transcript/batch.ts'
import { type Json, textsOf } from '../../transcript/json.ts'

/** Codex wraps each line for the person's shell. */
function lineOf(command: Json): string {
  const words = command.items().map((word) => word.string())
  const [, option = '', line] = words
  return words.length === 3 && line && /^-l?c$/.test(option) ? line : words.map(shellQuote).join(' ')
}

function readCommand(item: Json, batch: Batch): string[] {
  // A person's own `!` command is no act of the agent's.
  if (item.get('status').is('declined') || item.get('source').is('user_shell')) return []
  const command = lineOf(item.get('command'))
  batch.addOnce({ type: 'command_ran', at: batch.at, ref: item.get('id').string(), command })
  const mayHaveCreated = item.get('exit_code').number() === 0 && mayCreatePr(command)
  return mayHaveCreated ? prsCreatedByCommand(command, item.get('aggregated_output').string()) : []
}

function readToolCall(item: Json): string[] {
  const result = item.get('result')
  const hasSucceeded = item.get('status').is('completed') && !result.get('isError').isTrue()
  if (!hasSucceeded || !isPrCreatingTool(item.get('tool').tag())) return []
  const fields = ['html_url', 'url'].map((key) => result.get('structuredContent').get(key).string())
  return prsCreatedByTool([...fields, ...textsOf(result.get('content'))].join('\n'))
}

/** A finished command or tool call. One that a hook denied leaves no item. */
export function readActs(item: Json, batch: Batch): void {
  const urls = item.get('type').is('CommandExecution') ? readCommand(item, batch) : readToolCall(item)
  for (const url of urls) batch.addOnce({ type: 'pr_created', url })
}
