import { type ReactNode, Suspense, useState } from 'react'
import { hasStatus } from '../data/api.ts'
import { useWorkspace } from '../data/queries.ts'
import { t } from '../text/en.ts'
import { Confirmation } from '../ui/confirm.tsx'
import { Sentence } from '../ui/notes.tsx'
import { CrashGuard, DeadEnd } from './dead-end.tsx'
import { Pages } from './pages.tsx'

export function App(): ReactNode {
  const isSignedOut = useIsSignedOut()
  if (isSignedOut) {
    return (
      <DeadEnd title={t.shell.signedOut}>
        <p>
          <Sentence text={t.shell.signedOutRemedy} />
        </p>
      </DeadEnd>
    )
  }
  return (
    <CrashGuard>
      <Suspense>
        <Pages />
      </Suspense>
      <Confirmation />
    </CrashGuard>
  )
}

/** A query with no data forgets its error while it tries again, which must not bring the page back for a moment. */
function useIsSignedOut(): boolean {
  const { error, isPending } = useWorkspace()
  const [wasRefused, setRefused] = useState(false)
  const isRefused = isPending ? wasRefused : hasStatus(error, 401)
  if (isRefused !== wasRefused) setRefused(isRefused)
  return isRefused
}
