import { Refusal } from '../rules/refusal.ts'
import { text } from '../rules/text/text.ts'
import type { SendOutcome, SessionLink } from './adapter.ts'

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
    if (!(error instanceof Refusal)) throw error
    // Both are found before anything is pasted.
    if (error.text.code === 'tmux_copy_mode') return { result: 'held', why: text('waits_copy_mode') }
    if (error.text.code === 'tmux_session_gone') return { result: 'held', why: text('waits_agent_unreachable') }
    throw error
  }
  if (!(await landed())) return { result: 'failed', why: text('failed_interrupted') }
  await terminal.press('Enter')
  return { result: 'sent' }
}
