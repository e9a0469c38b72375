import { type ReactNode, Suspense, useEffect, useRef, useState } from 'react'
import { hasStatus } from '../data/api.ts'
import { useWorkspace } from '../data/queries.ts'
import { t } from '../text/words.ts'
import { Confirmation } from '../ui/confirm.tsx'
import { Sentence } from '../ui/notes.tsx'
import { CrashGuard, DeadEnd } from './dead-end.tsx'
import { Pages } from './pages.tsx'

export function App(): ReactNode {
  const isSignedOut = useIsSignedOut()
  useChosenLanguage()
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
      <Suspense fallback={<p className="loading">{t.loading}</p>}>
        <Pages />
      </Suspense>
      <Confirmation />
    </CrashGuard>
  )
}

/** The page holds one language, so it loads again when the person chooses another, here or elsewhere. */
function useChosenLanguage(): void {
  const chosen = useWorkspace().data?.person.language
  const first = useRef(chosen)
  useEffect(() => {
    if (first.current === undefined) first.current = chosen
    else if (chosen !== undefined && chosen !== first.current) location.reload()
  }, [chosen])
}

/** A query with no data forgets its error while it tries again, which must not bring the page back for a moment. */
function useIsSignedOut(): boolean {
  const { error, isPending } = useWorkspace()
  const [wasRefused, setRefused] = useState(false)
  const isRefused = isPending ? wasRefused : hasStatus(error, 401)
  if (isRefused !== wasRefused) setRefused(isRefused)
  return isRefused
}
