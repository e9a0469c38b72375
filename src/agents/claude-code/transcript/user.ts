import type { Autonomy } from '../../../rules/facts.ts'
import type { Batch } from '../../transcript/batch.ts'
import { type Json, textsOf } from '../../transcript/json.ts'
import type { Memory } from './memory.ts'
import { noteArrivals, typingTime } from './queue.ts'
import { readToolResult } from './tools.ts'
import { isFromPerson, isSlashCommand, wordsOf } from './words.ts'

const MODES = new Map<string, Autonomy | 'plan'>([
  ['plan', 'plan'],
  ['acceptEdits', 'edits'],
  ['bypassPermissions', 'full'],
])
const INTERRUPT = /^\[Request interrupted by user[^\]]*\]$/
const LOCAL_OUTPUT = /^<local-command-std(?:out|err)>/
/** A skill's line starts this way. A command that runs without the model starts with its name. */
const SKILL = /^<command-message>/
const NEEDS_NO_REPLY = /^(?:<(?:command-name|local-command-|bash-|user-memory-input)|Unknown (?:skill|slash command): )/

export function readUser(line: Json, batch: Batch, memory: Memory): void {
  const content = line.get('message').get('content')
  const results = content.items().filter((block) => block.get('type').is('tool_result'))
  for (const result of results) readToolResult(line, result, batch, memory)
  if (line.get('isCompactSummary').isTrue()) return

  const texts = textsOf(content)
  const interrupt = texts.findIndex((text) => INTERRUPT.test(text.trim()))
  if (interrupt >= 0) {
    batch.dropDialogs('terminal')
    batch.turn(false)
    const after = texts.slice(interrupt + 1)
    if (after.length > 0) readPrompt(line, after, batch, memory)
  } else if (results.length === 0 && content.exists()) {
    readPrompt(line, texts, batch, memory)
  }
}

function readPrompt(line: Json, texts: string[], batch: Batch, memory: Memory): void {
  const words = wordsOf(texts)
  if (LOCAL_OUTPUT.test(words)) {
    batch.turn(false)
    return
  }
  const mode = line.get('permissionMode')
  if (mode.exists()) batch.mode(MODES.get(mode.tag()) ?? 'default')
  if (startsTurn(line, words)) {
    // No prompt gets past an open dialog, so one still pending was lost with its process.
    batch.dropDialogs('unknown')
    batch.turn(true)
  }
  if (noteArrivals(texts, batch.at, batch) || batch.header.subagent || isBareCommand(line, words)) return
  if (isFromPerson(line, words)) batch.addOnce({ type: 'typed', at: typingTime(words, batch, memory), text: words })
}

function startsTurn(line: Json, words: string): boolean {
  if (line.get('turnOrigin').exists() || SKILL.test(words) || words.startsWith('Stop hook feedback:')) return true
  if (NEEDS_NO_REPLY.test(words) || isBareCommand(line, words)) return false
  return wentToModel(line) || !line.get('isMeta').isTrue()
}

function wentToModel(line: Json): boolean {
  return line.get('permissionMode').exists() || line.get('origin').exists()
}

/** Some versions also log a slash command as it was typed. */
function isBareCommand(line: Json, words: string): boolean {
  return isSlashCommand(words) && !wentToModel(line)
}
