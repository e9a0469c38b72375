export type Key =
  /** `name` is such as `enter`, `left`, `ctrl+r` or `alt+backspace`. */
  { name: string; text?: undefined } | { name: 'text' | 'paste'; text: string }

const ESC = '\x1b'
const PASTE_START = `${ESC}[200~`
const PASTE_END = `${ESC}[201~`
const SEQUENCE = /^(?:\[([0-?]*)[ -/]*([@-~])|O([@-~]))/
const UNFINISHED = /^(?:\[[0-?]*[ -/]*|O)?$/
const TEXT = /^\P{Cc}+/u

const CONTROLS: Record<number, string> = { 8: 'backspace', 9: 'tab', 13: 'enter', 27: 'escape', 127: 'backspace' }
const BY_LETTER: Record<string, string> = { A: 'up', B: 'down', C: 'right', D: 'left', H: 'home', F: 'end', M: 'enter' }
const BY_NUMBER: Record<number, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
}

function nameOf(code: number): string {
  return CONTROLS[code] ?? (code < 32 ? `ctrl+${String.fromCharCode(code + 96)}` : String.fromCharCode(code))
}

function modified(name: string | undefined, modifier = 1): string {
  const held = ['shift+', 'alt+', 'ctrl+'].filter((_, bit) => (modifier - 1) & (1 << bit))
  return name ? held.join('') + name : 'unknown'
}

/** Shift+Enter has two spellings, kitty's and xterm's. */
function sequenceName(parameters: string, final: string): string {
  const [first = 0, modifier, third = 0] = parameters.split(';').map(Number)
  if (final === 'u') return modified(nameOf(first), modifier)
  if (final === '~') return modified(first === 27 ? nameOf(third) : BY_NUMBER[first], modifier)
  return modified(BY_LETTER[final], modifier)
}

/** The first key and how much of the input it takes, or null if more must come first. */
function firstKey(input: string, isFinal: boolean): [Key, number] | null {
  const text = TEXT.exec(input)?.[0]
  if (text) return [{ name: 'text', text }, text.length]
  if (!input.startsWith(ESC)) return [{ name: nameOf(input.charCodeAt(0)) }, 1]
  if (input.startsWith(PASTE_START)) {
    const end = input.indexOf(PASTE_END)
    if (end >= 0) return [{ name: 'paste', text: input.slice(PASTE_START.length, end) }, end + PASTE_END.length]
    return isFinal ? [{ name: 'paste', text: input.slice(PASTE_START.length) }, input.length] : null
  }
  const rest = input.slice(1)
  const [whole, parameters = '', final, short = ''] = SEQUENCE.exec(rest) ?? []
  if (whole) return [{ name: sequenceName(parameters, final ?? short) }, whole.length + 1]
  if (UNFINISHED.test(rest) && !isFinal) return null
  const name = `alt+${nameOf(rest.charCodeAt(0))}`
  // Anything else was Esc, with another key hard on its heels.
  return /^alt\+([bdf]|enter|backspace)$/.test(name) ? [{ name }, 2] : [{ name: 'escape' }, 1]
}

const ESCAPE_WAIT_MS = 40
const PASTE_WAIT_MS = 3000

/**
 * Turns a terminal's input into keys, however it is cut up. Ink's own reader knows no bracketed paste, and takes
 * Backspace for Delete.
 */
export function keyReader(onKey: (key: Key) => void): (chunk: string) => void {
  let pending = ''
  let timer: NodeJS.Timeout | undefined

  function drain(isFinal: boolean): void {
    while (pending) {
      const found = firstKey(pending, isFinal)
      if (!found) break
      pending = pending.slice(found[1])
      onKey(found[0])
    }
  }

  return (chunk) => {
    clearTimeout(timer)
    pending += chunk
    drain(false)
    if (pending) timer = setTimeout(drain, pending.startsWith(PASTE_START) ? PASTE_WAIT_MS : ESCAPE_WAIT_MS, true)
  }
}
