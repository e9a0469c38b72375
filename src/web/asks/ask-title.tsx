import type { ReactNode } from 'react'
import type { AskView } from '../../app/api.ts'
import { isOnCommand, revealed, wholeCommand } from '../../client/asks.ts'

export function AskTitle({ ask }: { ask: AskView }): ReactNode {
  const whole = wholeCommand(ask)
  if (!whole) return <span className="ask-title">{isOnCommand(ask) ? revealed(ask.title) : ask.title}</span>
  return (
    <span className="ask-title is-whole">
      {whole.tool}
      <code>{whole.command}</code>
    </span>
  )
}
