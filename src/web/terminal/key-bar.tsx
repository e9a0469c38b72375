import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import type { TerminalKey } from './keys.ts'

const KEYS: [TerminalKey | 'ctrl', ReactNode][] = [
  ['escape', t.terminal.keys.escape],
  ['tab', t.terminal.keys.tab],
  ['backTab', t.terminal.backTab],
  ['ctrl', t.terminal.keys.ctrl],
  ['left', <ArrowLeft key="icon" />],
  ['down', <ArrowDown key="icon" />],
  ['up', <ArrowUp key="icon" />],
  ['right', <ArrowRight key="icon" />],
]

interface Props {
  isCtrlHeld: boolean
  onKey: (key: TerminalKey | 'ctrl') => void
}

export function KeyBar({ isCtrlHeld, onKey }: Props): ReactNode {
  return (
    <fieldset className="key-bar" aria-label={t.terminal.keyBar}>
      {KEYS.map(([key, face]) => (
        <Button
          key={key}
          aria-label={t.terminal.keys[key]}
          aria-pressed={key === 'ctrl' ? isCtrlHeld : undefined}
          // Taking the focus would put the touch keyboard away.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onKey(key)}
        >
          {face}
        </Button>
      ))}
    </fieldset>
  )
}
