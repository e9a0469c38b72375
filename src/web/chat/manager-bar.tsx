import { Pause, Play, Power } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { lookUp } from '../../client/words.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { formatCount } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Dialog, DialogButtons } from '../ui/dialog.tsx'
import { Problem } from '../ui/notes.tsx'
import type { ManagerView } from './manager-state.ts'

const COLUMNS = ['turns', 'idle', 'failed', 'tokens'] as const

function Usage({ manager, onClose }: { manager: ManagerView; onClose: () => void }): ReactNode {
  const words = t.chat.manager
  const rows = [
    { name: words.rows.today, counts: manager.today, isPart: false },
    { name: words.rows.week, counts: manager.week, isPart: false },
    ...manager.lanes.map((counts) => ({ name: lookUp(words.lanes, counts.lane) ?? counts.lane, counts, isPart: true })),
  ]
  return (
    <Dialog title={words.usage} onClose={onClose}>
      <table className="manager-usage">
        <thead>
          <tr>
            <th scope="col">{words.period}</th>
            {COLUMNS.map((column) => (
              <th key={column} scope="col">
                {words.columns[column]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, counts, isPart }) => (
            <tr key={name} className={isPart ? 'is-part' : undefined}>
              <th scope="row">{name}</th>
              {COLUMNS.map((column) => (
                <td key={column}>{formatCount(counts[column])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <DialogButtons />
    </Dialog>
  )
}

export function ManagerBar({ manager }: { manager: ManagerView }): ReactNode {
  const { run, isBusy, error } = useAction(null)
  const [showsUsage, setShowsUsage] = useState(false)
  const { state, agent, today } = manager
  const words = t.chat.manager
  const isPaused = state === 'paused'
  const ask = (action: 'pause' | 'resume' | 'off') => (): Promise<boolean> =>
    run(() => call('POST /api/manager', { action }))
  return (
    <header className="manager-bar">
      <h1>{t.chat.title}</h1>
      <p role="status" className="faint">
        {isPaused ? words.paused : agent && words.on(words.agents[agent])}
      </p>
      <Button tone="quiet" className="manager-counts" aria-haspopup="dialog" onClick={() => setShowsUsage(true)}>
        {words.today({ turns: words.turns(today.turns), count: today.tokens })}
      </Button>
      <Button tone={isPaused ? 'plain' : 'quiet'} isOff={isBusy} onClick={ask(isPaused ? 'resume' : 'pause')}>
        {isPaused ? <Play /> : <Pause />} <span className="wide-only">{isPaused ? words.resume : words.pause}</span>
      </Button>
      <Button tone="quiet" isOff={isBusy} onClick={ask('off')}>
        <Power /> <span className="wide-only">{words.turnOff}</span>
      </Button>
      <Problem error={error} />
      {showsUsage && <Usage manager={manager} onClose={() => setShowsUsage(false)} />}
    </header>
  )
}
