const STARTUP_DIALOGS: [RegExp, string][] = [
  [/Trust this folder\?|Do you trust the/, 'trust this folder?'],
  [/Hooks need review/, 'review hooks'],
  [/Sign in with|Finish signing in|API key/, 'log in'],
  [/Update available|Skip until next version/, 'update?'],
]

/** The last line of a dialog names its keys. In the conversation above the prompt, the same words mean nothing. */
const KEY_HINT = /\benter (?:to )?(?:continue|confirm|select|save)|\besc (?:to )?(?:cancel|skip|go back|back)\b/i
const PLAN_DIALOG = /^\s*Implement this plan\?\s*\n(?:.*\n){1,12}\s*enter select.*esc back$/

export function startupDialog(screen: string): string | null {
  if (!KEY_HINT.test(screen.trimEnd().split('\n').at(-1) ?? '')) return null
  return STARTUP_DIALOGS.find(([pattern]) => pattern.test(screen))?.[1] ?? 'a confirmation'
}

export function showsPlanDialog(screen: string): boolean {
  const dialog = screen.slice(Math.max(screen.lastIndexOf('Implement this plan?'), 0))
  return PLAN_DIALOG.test(dialog.trimEnd())
}

/** The input box is there, so nothing is open in its place. */
export function showsPrompt(screen: string): boolean {
  return /^─{8,}\n› /m.test(screen)
}

/** The terminal is launched with the id of the thread on screen as its title. It cuts the end off. */
export function threadInTitle(title: string): string | null {
  return /\b[\da-f]{8}-[\da-f-]{14,}/.exec(title)?.[0] ?? null
}
