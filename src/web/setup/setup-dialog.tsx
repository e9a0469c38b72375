import { type ReactNode, useSyncExternalStore } from 'react'
import { createSignal } from '../data/signal.ts'
import { t } from '../text/en.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Adoption, type Outcome } from './adoption.tsx'
import { AddRepo, RepoList } from './repos.tsx'

const shown = createSignal<{ subject: 'repos' | 'adoption'; outcome?: Outcome } | null>(null)

export const openSetup = shown.set

export function SetupDialog(): ReactNode {
  const { subject, outcome } = useSyncExternalStore(shown.subscribe, shown.get) ?? {}
  if (!subject) return null
  return (
    <Dialog title={subject === 'repos' ? t.setup.repos : t.setup.adoptTitle} onClose={() => shown.set(null)}>
      {subject === 'repos' ? (
        <>
          <RepoList />
          <AddRepo />
        </>
      ) : (
        <Adoption outcome={outcome} onOutcome={(next) => shown.set({ subject, outcome: next })} />
      )}
      <form method="dialog" className="dialog-buttons">
        <Button type="submit">{t.setup.close}</Button>
      </form>
    </Dialog>
  )
}
