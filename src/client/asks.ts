import type { AskView } from '../app/api.ts'

const LINE_CHARACTERS = 80
const UNSEEN = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}]/gu

/** Spells out the characters that would hide or reorder part of a command. */
export function revealed(command: string): string {
  return command.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
}

/** Its text is a command, which has to be seen whole before it is allowed. */
export function isOnCommand({ kind }: Pick<AskView, 'kind'>): boolean {
  return kind === 'permission' || kind === 'deploy'
}

/** The command and the words before it, if one line can show the whole command exactly. */
export function wholeCommand({ kind, title, text }: AskView): { tool: string; command: string } | null {
  if (!isOnCommand({ kind }) || !text || title.length > LINE_CHARACTERS || !title.endsWith(text)) return null
  return /[\n\t]/.test(text) || revealed(text) !== text ? null : { tool: title.slice(0, -text.length), command: text }
}

export function closesPr({ kind, choices }: Pick<AskView, 'kind' | 'choices'>): boolean {
  return kind === 'merge' && choices.includes('merge')
}
