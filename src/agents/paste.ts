import { Refusal } from '../rules/refusal.ts'
import { text } from '../rules/text/text.ts'
import type { SendOutcome, SessionLink } from './adapter.ts'

const SENT: SendOutcome = { result: 'sent' }
const INTERRUPTED: SendOutcome = { result: 'failed', why: text('failed_interrupted') }

/** Both are found before anything is pasted. */
function heldBy(error: unknown): SendOutcome {
  const code = error instanceof Refusal ? error.text.code : null
  if (code === 'tmux_copy_mode') return { result: 'held', why: text('waits_copy_mode') }
  if (code === 'tmux_session_gone') return { result: 'held', why: text('waits_agent_unreachable') }
  throw error
}

/** For a program whose screen cannot tell whether the text has landed. */
export function submit({ terminal }: SessionLink, words: string, pauseMs: number): Promise<SendOutcome> {
  return terminal.submit(words, pauseMs).then((isEntered) => (isEntered ? SENT : INTERRUPTED), heldBy)
}

/**
 * Pastes, then presses Enter once, and only if `landed` sees the text where it was meant to go.
 * A second Enter is never sent: by then a dialog may be there to take it.
 */
export async function pasteAndEnter(
  { terminal }: SessionLink,
  words: string,
  landed: () => Promise<boolean>,
): Promise<SendOutcome> {
  try {
    await terminal.paste(words)
  } catch (error) {
    return heldBy(error)
  }
  if (!(await landed())) return INTERRUPTED
  await terminal.press('Enter')
  return SENT
}
