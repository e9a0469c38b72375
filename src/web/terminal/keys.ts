const ESC = '\x1b'
const ARROWS = { left: 'D', down: 'B', up: 'A', right: 'C' }
const OTHERS = { escape: ESC, tab: '\t', backTab: `${ESC}[Z` }

/** The keys that a touch keyboard lacks. */
export type TerminalKey = keyof typeof ARROWS | keyof typeof OTHERS

function isArrow(key: TerminalKey): key is keyof typeof ARROWS {
  return key in ARROWS
}

/** A program that has asked for application cursor keys expects other codes for the arrows. */
export function codeOfKey(key: TerminalKey, mode: { isCtrlHeld: boolean; hasApplicationCursor: boolean }): string {
  if (!isArrow(key)) return OTHERS[key]
  if (mode.isCtrlHeld) return `${ESC}[1;5${ARROWS[key]}`
  return `${ESC}${mode.hasApplicationCursor ? 'O' : '['}${ARROWS[key]}`
}

/** Null for what has no control code, such as a paste or the terminal's own reports. */
export function withCtrl(typed: string): string | null {
  return /^[ @-_a-z]$/.test(typed) ? String.fromCharCode(typed.charCodeAt(0) % 32) : null
}
