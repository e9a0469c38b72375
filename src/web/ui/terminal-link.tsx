import { SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { taskPath } from '../data/api.ts'
import { useCanWrite } from '../data/people.ts'
import { t } from '../text/words.ts'

export function TerminalLink({
  taskId,
  tone,
}: {
  taskId: string
  tone: 'plain' | 'quiet' | 'need' | 'need-soft'
}): ReactNode {
  if (!useCanWrite()) return null
  return (
    <a className={`button ${tone}`} href={`${taskPath(taskId)}/terminal`} target="_blank" rel="noreferrer">
      {tone !== 'need-soft' && <SquareTerminal />}
      {t.act.terminal}
    </a>
  )
}
