import { createSignal } from '../data/signal.ts'

interface Attention {
  pointer: Element | null
  /** The focus of someone at the keyboard. What a click leaves on a button does not count. */
  focus: Element | null
}

export const attention = createSignal<Attention>({ pointer: null, focus: null })

/** A confirmation interrupts the person, who then comes back to where they were. */
function isInDialog(element: Element | null): boolean {
  return Boolean(element?.closest('dialog'))
}

function readFocus(): void {
  const element = document.activeElement
  if (isInDialog(element)) return
  attention.set({ ...attention.get(), focus: element?.matches(':focus-visible') ? element : null })
}

/** Rows, not what is in them, since a button can vanish under a pointer that has not moved. */
function readPointer(target: EventTarget | null): void {
  const element = target instanceof Element ? target : null
  if (isInDialog(element)) return
  const pointer = element?.closest('[data-row], [data-steady]') ?? null
  if (pointer !== attention.get().pointer) attention.set({ ...attention.get(), pointer })
}

export function watchAttention(): void {
  document.addEventListener('pointerover', ({ target }) => readPointer(target))
  document.documentElement.addEventListener('pointerleave', () => readPointer(null))
  document.addEventListener('focusin', readFocus)
  // The next element only gets the focus after this event.
  document.addEventListener('focusout', () => window.setTimeout(readFocus))
}
