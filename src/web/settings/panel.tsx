import type { ReactNode } from 'react'
import { Sentence } from '../ui/notes.tsx'

export function Panel({ title, hint, children }: { title: string; hint?: string; children?: ReactNode }): ReactNode {
  return (
    <section className="panel" aria-label={title}>
      <div>
        <h2>{title}</h2>
        {hint && (
          <p className="faint">
            <Sentence text={hint} />
          </p>
        )}
      </div>
      <div className="stack">{children}</div>
    </section>
  )
}
