import type { ReactNode } from 'react'
import type { AskView } from '../../app/api.ts'
import { isOnCommand, revealed, wholeCommand } from '../../client/asks.ts'
import { Plan } from '../ui/plan.tsx'

/** What an ask says beyond its title. A command is never cut or scrolled. */
export function AskText({ ask }: { ask: AskView }): ReactNode {
  const { kind, source, title, text } = ask
  if (!text || wholeCommand(ask)) return null
  if (isOnCommand(ask)) return <pre className="output">{revealed(text)}</pre>
  if (text.trim() === title) return null
  if (kind === 'plan') {
    return (
      <div className="sheet">
        <Plan text={text} />
      </div>
    )
  }
  return kind === 'blocked' && source === 'server' ? (
    <pre className="output">{text}</pre>
  ) : (
    <p className="words">{text}</p>
  )
}
