import { type RefObject, useEffect } from 'react'
import { isComposing } from '../ui/text-box.tsx'

const STEPS: Record<string, number> = { j: 1, k: -1 }

function moveFocus(inbox: HTMLElement, step: number): void {
  const toggles = [...inbox.querySelectorAll<HTMLElement>('.line-toggle')]
  const current = toggles.findIndex((toggle) => toggle.closest('.line')?.contains(document.activeElement))
  toggles[current < 0 ? 0 : current + step]?.focus()
}

/** j and k move between lines from anywhere but a field; Escape leaves a field or the list. */
export function useLineKeys(inbox: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const { target, key } = event
      if (!inbox.current || !(target instanceof HTMLElement) || target.closest('dialog')) return
      if (event.ctrlKey || event.metaKey || event.altKey || isComposing(event)) return
      const isInField = target.matches('input, textarea, select')
      const step = STEPS[key]
      if (key === 'Escape') {
        const toggle = isInField && target.closest('.line')?.querySelector<HTMLElement>('.line-toggle')
        if (toggle) toggle.focus()
        else target.blur()
      } else if (step && !isInField) {
        event.preventDefault()
        moveFocus(inbox.current, step)
      }
    }
    document.addEventListener('keydown', onKey)
    return () => document.removeEventListener('keydown', onKey)
  }, [inbox])
}
