import { type ReactNode, useSyncExternalStore } from 'react'
import { Link } from 'wouter'
import { createSignal } from '../data/signal.ts'
import { t } from '../text/words.ts'
import { Dialog, DialogButtons } from '../ui/dialog.tsx'
import { FeedbackForm } from './feedback-form.tsx'

const isOpen = createSignal(false)

export function openFeedback(): void {
  isOpen.set(true)
}

export function FeedbackDialog(): ReactNode {
  if (!useSyncExternalStore(isOpen.subscribe, isOpen.get)) return null
  return (
    <Dialog title={t.feedback.leave} onClose={() => isOpen.set(false)}>
      <FeedbackForm />
      <DialogButtons>
        <Link className="button quiet" href="/feedback" onClick={() => isOpen.set(false)}>
          {t.feedback.seeAll}
        </Link>
      </DialogButtons>
    </Dialog>
  )
}
