import { type ReactNode, useSyncExternalStore } from 'react'
import { createSignal } from '../data/signal.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Adoption, type Outcome } from './adoption.tsx'

const opened = createSignal<{ outcome?: Outcome } | null>(null)

export const openAdoption = opened.set

export function AdoptionDialog(): ReactNode {
  const shown = useSyncExternalStore(opened.subscribe, opened.get)
  if (!shown) return null
  return (
    <Dialog title={t.setup.adoptTitle} onClose={() => opened.set(null)}>
      <Adoption outcome={shown.outcome} onOutcome={(outcome) => opened.set({ outcome })} />
      <form method="dialog" className="dialog-buttons">
        <Button type="submit">{t.setup.close}</Button>
      </form>
    </Dialog>
  )
}
