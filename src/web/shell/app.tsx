import { lazy, type ReactNode, Suspense, useState } from 'react'
import { Link, Route, Switch } from 'wouter'
import { hasStatus } from '../data/api.ts'
import { useWorkspace } from '../data/queries.ts'
import { TaskPage } from '../task/task-page.tsx'
import { t } from '../text/en.ts'
import { Confirmation } from '../ui/confirm.tsx'
import { Sentence } from '../ui/notes.tsx'
import { CrashGuard, DeadEnd } from './dead-end.tsx'
import { Frame } from './frame.tsx'
import { Home } from './home.tsx'

const TerminalPage = lazy(async () => ({ default: (await import('../terminal/terminal-page.tsx')).TerminalPage }))
const DiffPage = lazy(async () => ({ default: (await import('../diff/diff-page.tsx')).DiffPage }))

function Pages(): ReactNode {
  return (
    <Switch>
      <Route path="/tasks/:id/terminal">{({ id }) => <TerminalPage id={id} />}</Route>
      <Route path={/^\/(tasks(\/[^/]*|\/[^/]+\/diff)?)?$/}>
        <Frame>
          <Switch>
            <Route path="/tasks/:id/diff">
              {({ id }) => (
                <Suspense>
                  <DiffPage key={id} id={id} />
                </Suspense>
              )}
            </Route>
            <Route path="/tasks/:id">{({ id }) => <TaskPage key={id} id={id} />}</Route>
            <Route component={Home} />
          </Switch>
        </Frame>
      </Route>
      <Route>
        <DeadEnd title={t.shell.notFound}>
          <Link className="link" href="/">
            {t.shell.backHome}
          </Link>
        </DeadEnd>
      </Route>
    </Switch>
  )
}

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
