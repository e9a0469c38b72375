import type { Json } from '../../transcript/json.ts'

/** Context that Claude Code or an editor puts around a person's words. */
const CONTEXT = /<(system-reminder|ide_[a-z_]+|browser_instruction)>[\s\S]*?<\/\1>/g
const PASTE_TAGS = /<pasted_content(?: [^>\n]*)?>\n?|\n?<\/pasted_content(?: [^>\n]*)?>/g

const PROGRAM_TAGS = [
  'command-(?:name|message|args)',
  'local-command-[a-z]+',
  'bash-[a-z]+',
  '[a-z]+-notification',
  '(?:teammate|agent|cross-session)-message',
  'user-memory-input',
  '[a-z-]+-hook',
  'scheduled-task',
  'channel',
  'tick',
]
const PROGRAM_TAG = new RegExp(`^<(?:${PROGRAM_TAGS.join('|')})[ >]`)

/** Older versions mark these lines in no other way. */
const PROGRAM_OPENINGS = [
  'This session is being continued from a previous conversation',
  'Caveat: The messages below were generated',
  'Another Claude session sent a message',
  'Base directory for this skill:',
  'Stop hook feedback:',
  'Unknown skill: ',
  'Unknown slash command: ',
]

/** A message without what was wrapped around it. */
export function wordsOf(texts: string[]): string {
  return texts
    .map((text) => (text.includes('<') ? text.replace(CONTEXT, '').replace(PASTE_TAGS, '') : text).trim())
    .filter(Boolean)
    .join('\n')
}

export function isSlashCommand(words: string): boolean {
  return /^\/[a-z][\w:-]*(?:\s|$)/i.test(words)
}

export function readsAsProgram(words: string): boolean {
  return PROGRAM_TAG.test(words) || PROGRAM_OPENINGS.some((opening) => words.startsWith(opening))
}

/** `message` is a user line or a queued command. */
export function isFromPerson(message: Json, words: string): boolean {
  if (words === '' || message.get('isMeta').isTrue() || message.get('planContent').exists()) return false
  const origin = message.get('origin').get('kind')
  if (origin.exists()) return origin.is('human') && !PROGRAM_TAG.test(words)
  const isInjected =
    message.get('promptSource').is('system') ||
    message.get('rowSource').exists() ||
    message.get('sourceToolUseID').exists()
  return !isInjected && !readsAsProgram(words)
}
