import { ArrowRightLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { isOnResult } from '../asks/use-answer.ts'
import { call } from '../data/api.ts'
import { useCanWrite } from '../data/people.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { DiffLink } from '../ui/diff-link.tsx'
import { Problem } from '../ui/notes.tsx'
import { TerminalLink } from '../ui/terminal-link.tsx'

interface Act {
  verb: 'start' | 'start-elsewhere' | 'resume' | 'accept' | 'stop' | 'abandon'
  label: string
  confirm?: string
}

/** What the task allows, less what one of its asks already has a button for. */
function actsOn({ can, asks, adopted, certificate }: TaskDetailView): Act[] {
  const acts: Act[] = [
    { verb: 'start', label: t.act.start },
    { verb: 'resume', label: adopted ? t.act.relaunch : t.act.resume },
    { verb: 'start-elsewhere', label: t.act.startElsewhere, confirm: t.act.confirmElsewhere },
    { verb: 'accept', label: t.act.accept, confirm: certificate?.verified ? undefined : t.act.confirmAccept },
    { verb: 'stop', label: t.act.stop, confirm: t.act.confirmStop },
    { verb: 'abandon', label: t.act.abandon, confirm: t.act.confirmAbandon },
  ]
  const offered = asks.filter(({ source }) => source === 'server').flatMap(({ choices }) => choices)
  return acts.filter(({ verb }) => can.includes(verb) && !offered.includes(verb))
}

export function Actions({ task }: { task: TaskDetailView }): ReactNode {
  const { id } = task
  const acts = useCanWrite() ? actsOn(task) : []
  const { run, isBusy, error } = useAction(id)

  async function act({ verb, label, confirm }: Act): Promise<void> {
    if (confirm && !(await confirmFirst(confirm, label))) return
    await run(() => call(`POST /api/tasks/{id}/${verb}`, { id }))
  }

  return (
    <div className="task-actions">
      {task.can.includes('terminal') && <TerminalLink taskId={id} tone="plain" />}
      {task.can.includes('diff') && !task.asks.some(isOnResult) && <DiffLink taskId={id} />}
      {acts.map((one) => (
        <Button
          key={one.verb}
          tone={one.verb === 'start' || one.verb === 'resume' ? 'strong' : 'quiet'}
          isOff={isBusy}
          onClick={() => act(one)}
        >
          {one.label}
        </Button>
      ))}
      <Problem error={error} />
    </div>
  )
}

export function ControlButton({ task: { id, can, control } }: { task: TaskDetailView }): ReactNode {
  const { run, isBusy, error } = useAction(id)
  if (!useCanWrite() || !can.includes('control')) return null
  const next = control === 'human' ? 'manager' : 'human'
  return (
    <>
      <Button
        tone="quiet"
        className="control"
        isOff={isBusy}
        onClick={() => run(() => call('POST /api/tasks/{id}/control', { id, control: next }))}
      >
        <ArrowRightLeft /> {next === 'human' ? t.act.takeControl : t.act.giveControl}
      </Button>
      <Problem error={error} />
    </>
  )
}
