import { type ReactNode, useSyncExternalStore } from 'react'
import { createSignal } from '../data/signal.ts'
import { t } from '../text/words.ts'
import { Dialog, DialogButtons } from '../ui/dialog.tsx'
import { Adoption, type Outcome } from './adoption.tsx'

const opened = createSignal<{ outcome?: Outcome } | null>(null)

export const openAdoption = opened.set

export function AdoptionDialog(): ReactNode {
  const shown = useSyncExternalStore(opened.subscribe, opened.get)
  if (!shown) return null
  return (
    <Dialog title={t.setup.adoptTitle} onClose={() => opened.set(null)}>
      <Adoption outcome={shown.outcome} onOutcome={(outcome) => opened.set({ outcome })} />
      <DialogButtons />
    </Dialog>
  )
}
