import { Sparkle } from 'lucide-react'
import type { ReactNode } from 'react'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/notes.tsx'
import type { ManagerView } from './manager-state.ts'

export function ManagerOffer({ manager }: { manager: ManagerView }): ReactNode {
  const { run, isBusy, error } = useAction(null)
  const found = manager.agents.filter(({ installed }) => installed)
  if (found.length === 0) return null
  return (
    <div className="manager-offer">
      <p>
        <Sparkle /> {t.chat.manager.offer}
      </p>
      {found.map(({ name }) => (
        <Button
          key={name}
          isOff={isBusy}
          onClick={() => run(() => call('POST /api/manager', { action: 'on', agent: name }))}
        >
          {t.chat.manager.turnOn(t.chat.manager.agents[name])}
        </Button>
      ))}
      <Problem error={error} />
    </div>
  )
}
