const QUESTION = /[[(]\s*y(es)?\s*[/|]\s*no?\b[^\])]*[\])]|\(y\)es|\bpass(word|phrase)\b.*:\s*$|\?\s*$/i
const PROMPT_SIGN = /[>❯›»$#%:]/
const PROMPT_END = /[>❯›»$#%:]$/

/**
 * What the cursor's line shows, in a program that Vigie knows nothing about. Whatever is not plainly an empty
 * line or a bare prompt is taken for a draft: waiting is always safe.
 */
export function readPromptLine(line: string, cursorX: number): 'free' | 'draft' | 'dialog' {
  const shown = line.replace(/^\s*[│┃|]|[│┃|]\s*$/g, '').trim()
  if (shown === '') return 'free'
  if (QUESTION.test(shown)) return 'dialog'
  if (!PROMPT_END.test(shown)) return 'draft'
  const words = shown.split(/\s+/)
  if (words.length === 1) return 'free'
  // "Your message: " is a prompt; "> see this:" is a prompt with a draft.
  const hasEarlierPrompt = words.slice(0, -1).some((word) => PROMPT_SIGN.test(word.slice(-1)))
  return !hasEarlierPrompt && cursorX > line.trimEnd().length ? 'free' : 'draft'
}
