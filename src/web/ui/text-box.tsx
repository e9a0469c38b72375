import type { ComponentProps, KeyboardEvent, ReactNode } from 'react'

/** Safari ends the composition before the key that confirms it, which only this code gives away. */
const IME_KEY_CODE = 229

/** The key is the input method's, which confirms or drops a candidate with it. */
export function isComposing(event: globalThis.KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event.nativeEvent)) return
  // A touch keyboard has no Shift+Enter, so there Enter breaks the line and the button sends.
  if (matchMedia('(pointer: coarse)').matches) return
  event.preventDefault()
  event.currentTarget.form?.requestSubmit()
}

/** Grows with its text. Enter submits its form. */
export function TextBox({
  onText,
  ...rest
}: ComponentProps<'textarea'> & { onText: (text: string) => void }): ReactNode {
  return (
    <textarea
      className="text-box"
      {...rest}
      onChange={({ target }) => onText(target.value)}
      onKeyDown={submitOnEnter}
    />
  )
}
