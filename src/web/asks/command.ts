import type { AskView } from '../../app/api.ts'

const LINE_CHARACTERS = 80
const UNSEEN = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}]/gu

/** Spells out the characters that would hide or reorder part of a command. */
export function revealed(command: string): string {
  return command.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
}

/** A permission's tool and command, if one line can show the whole command exactly. */
export function wholeCommand({ kind, title, text }: AskView): { tool: string; command: string } | null {
  if (kind !== 'permission' || !text || title.length > LINE_CHARACTERS || !title.endsWith(text)) return null
  return /[\n\t]/.test(text) || revealed(text) !== text ? null : { tool: title.slice(0, -text.length), command: text }
}
