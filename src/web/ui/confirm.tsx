import { type ReactNode, useSyncExternalStore } from 'react'
import { createSignal } from '../data/signal.ts'
import { t } from '../text/words.ts'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'

const pending = createSignal<{ question: string; verb: string; settle: (isConfirmed: boolean) => void } | null>(null)

export function confirmFirst(question: string, verb: string): Promise<boolean> {
  return new Promise((settle) => pending.set({ question, verb, settle }))
}

export function Confirmation(): ReactNode {
  const asked = useSyncExternalStore(pending.subscribe, pending.get)
  if (!asked) return null
  const close = (returnValue: string): void => {
    pending.set(null)
    asked.settle(returnValue === 'yes')
  }
  return (
    <Dialog title={asked.question} role="alertdialog" onClose={close}>
      <form method="dialog" className="dialog-buttons">
        <Button type="submit">{t.cancel}</Button>
        <Button type="submit" tone="strong" value="yes">
          {asked.verb}
        </Button>
      </form>
    </Dialog>
  )
}
