import { stripVTControlCharacters } from 'node:util'

const STARTUP_DIALOGS: [RegExp, string][] = [
  [/trust this (folder|repository)|Do you trust the files/i, 'trust this folder?'],
  [/use this API key/i, 'use this API key?'],
  [/Bypass Permissions mode/, 'bypass permissions?'],
  [/Select login method|Paste code here|Browser didn.t open/i, 'log in'],
  [/Choose the text style|Let.s get started/i, 'first-run set-up'],
  [/enter to confirm|enter to continue/i, 'a confirmation'],
]

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the terminal's own colour codes
const STYLE = /\x1b\[([\d;:]*)m/
const RULE = /^─{8,}/

export function startupDialog(screen: string): string | null {
  return STARTUP_DIALOGS.find(([pattern]) => pattern.test(screen))?.[1] ?? null
}

/** Hints and suggestions in the input box are dim, and what a person typed is not. */
function withoutHints(styled: string): string {
  let isDim = false
  let typed = ''
  for (const [index, part] of styled.split(STYLE).entries()) {
    if (index % 2 === 0) typed += isDim ? part.replace(/[^\n❯]/g, '') : part
    else {
      const codes = part.replace(/[345]8;(5;\d+|2;\d+;\d+;\d+)/g, 'colour').split(';')
      for (const code of codes) isDim = code === '2' || (isDim && !['', '0', '22'].includes(code))
    }
  }
  return stripVTControlCharacters(typed)
}

/** What is typed in the input box; null when something else is on screen in its place. */
export function inputBox(styledScreen: string): string | null {
  const styled = styledScreen.split('\n')
  const plain = styled.map((line) => stripVTControlCharacters(line))
  const bottom = plain.findLastIndex((line) => RULE.test(line))
  const top = plain.findLastIndex((line, index) => index < bottom && RULE.test(line))
  const first = plain[top + 1]
  if (top < 0 || first === undefined) return null
  // In shell mode the sign is "!", and anything pasted would be run.
  if (first.startsWith('!')) return first
  if (!first.startsWith('❯')) return null
  return withoutHints(styled.slice(top + 1, bottom).join('\n'))
    .replace('❯', '')
    .trim()
}
