import type { ReactNode } from 'react'
import { useAdoptable } from '../data/queries.ts'
import { t } from '../text/words.ts'
import { Adoption } from './adoption.tsx'
import { openAdoption } from './adoption-dialog.tsx'
import { AddRepo, RepoList } from './repos.tsx'

export function Welcome({ hasRepo }: { hasRepo: boolean }): ReactNode {
  const { data: adoptable = [] } = useAdoptable()
  return (
    <div className="welcome">
      <header>
        <h1>{t.setup.welcome}</h1>
        <p className="muted">{t.setup.pitch}</p>
      </header>
      {adoptable.length > 0 && (
        <section className="welcome-step">
          <h2>{t.setup.adoptFound(adoptable.length)}</h2>
          <Adoption onOutcome={(outcome) => outcome.skipped.length > 0 && openAdoption({ outcome })} />
        </section>
      )}
      <section className="welcome-step">
        <h2>{hasRepo ? t.setup.firstTask : t.setup.addRepoTitle}</h2>
        <p className="muted">{hasRepo ? t.setup.firstTaskWhy : t.setup.addRepoWhy}</p>
        {hasRepo ? <RepoList /> : <AddRepo />}
      </section>
    </div>
  )
}
