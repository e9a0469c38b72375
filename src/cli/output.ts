import { styleText } from 'node:util'

const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu

/** A mistake that the person can mend. It is printed as one sentence. */
export class UsageError extends Error {
  readonly code: string

  constructor(code: string, message: string) {
    super(message)
    this.code = code
  }
}

export interface JsonOption {
  json?: boolean
}

/** What agents and people wrote must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '\ufffd')
}

/** JSON leaves some of those characters as they are, and it is read in terminals too. */
export function asJson(value: unknown, indent = 0): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value, null, indent).replace(UNPRINTABLE, escaped)
}

export function styled(style: 'bold' | 'dim' | 'yellow' | 'green' | 'red', text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, printable(text)) : printable(text)
}

export function print(...lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`)
}

export function warn(sentence: string): void {
  process.stderr.write(`${printable(sentence)}\n`)
}

export function show<Value>({ json }: JsonOption, value: Value, lines: (value: Value) => string[]): void {
  if (json) print(asJson(value, 2))
  else print(...lines(value))
}

export function indented(text: string, spaces = 4): string[] {
  return printable(text)
    .trimEnd()
    .split('\n')
    .map((line) => ' '.repeat(spaces) + line)
}

export function clockTime(iso: string, locale = 'en-GB'): string {
  const time = new Date(iso)
  const day = time.toDateString() === new Date().toDateString() ? {} : ({ day: 'numeric', month: 'short' } as const)
  return time.toLocaleString(locale, { ...day, hour: '2-digit', minute: '2-digit' })
}
