import { Component, type ReactNode } from 'react'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'

export function DeadEnd({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="dead-end">
      <h1>{title}</h1>
      {children}
    </main>
  )
}

export class CrashGuard extends Component<{ children: ReactNode }, { hasCrashed: boolean }> {
  override state = { hasCrashed: false }

  static getDerivedStateFromError(): { hasCrashed: boolean } {
    return { hasCrashed: true }
  }

  override render(): ReactNode {
    if (!this.state.hasCrashed) return this.props.children
    return (
      <DeadEnd title={t.shell.crashed}>
        <p>{t.shell.crashedRemedy}</p>
        <Button onClick={() => location.reload()}>{t.shell.reload}</Button>
      </DeadEnd>
    )
  }
}
