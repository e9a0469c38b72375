import { lazy, type ReactNode, Suspense } from 'react'

function Plain({ text }: { text: string }): ReactNode {
  return <p className="words">{text}</p>
}

const Rendered = lazy(() =>
  import('./markdown.tsx').then(
    ({ Markdown }) => ({ default: Markdown }),
    () => ({ default: Plain }),
  ),
)

/** Plain text until the Markdown renderer has loaded, or if it cannot. */
export function Plan({ text }: { text: string }): ReactNode {
  return (
    <Suspense fallback={<Plain text={text} />}>
      <Rendered text={text} />
    </Suspense>
  )
}
