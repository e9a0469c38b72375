import '@xterm/xterm/css/xterm.css'
import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Link } from 'wouter'
import { AskList } from '../asks/ask-list.tsx'
import { taskPath } from '../data/api.ts'
import { useCanWrite, useNames } from '../data/people.ts'
import { useTask, useWorkspace } from '../data/queries.ts'
import { DeadEnd } from '../shell/dead-end.tsx'
import { Stale } from '../shell/stale.tsx'
import { useTitle } from '../shell/use-title.ts'
import { ControlButton } from '../task/actions.tsx'
import { formatTime } from '../text/format.ts'
import { t } from '../text/words.ts'
import { LabelIcon } from '../ui/label-icon.tsx'
import { ReadState, Sentence } from '../ui/notes.tsx'
import { type Attachment, attach } from './attach.ts'
import { KeyBar } from './key-bar.tsx'

function Session({ id }: { id: string }): ReactNode {
  const query = useTask(id)
  const task = query.data
  const screen = useRef<HTMLDivElement>(null)
  const back = useRef<HTMLAnchorElement>(null)
  const attachment = useRef<Attachment>(null)
  const [isCtrlHeld, onCtrl] = useState(false)
  const names = useNames()
  const [problem, setProblem] = useState<string | null>(t.terminal.connecting)
  useTitle(`${task?.title ?? id} · ${t.terminal.title}`, task?.asks.length ?? 0)

  useEffect(() => {
    if (!screen.current) return
    attachment.current = attach(screen.current, id, {
      onProblem: setProblem,
      onLeave: () => back.current?.focus(),
      onCtrl,
    })
    return attachment.current.stop
  }, [id])

  return (
    <div className="terminal-page">
      <header>
        <div className="terminal-bar">
          <h1>
            <Link ref={back} href={taskPath(id)}>
              <ArrowLeft /> {task?.title ?? t.terminal.title}
            </Link>
          </h1>
          {task && <LabelIcon label={task.label} />}
          {task && (
            <p className="muted">
              {t.label[task.label]} · {names.follows(task)}
              {task.standingBackUntil && ` · ${t.terminal.standingBack(formatTime(task.standingBackUntil))}`}
            </p>
          )}
          <Stale />
          <p className="keys">
            <kbd>⇧ F6</kbd> {t.terminal.leave}
          </p>
          {task && <ControlButton task={task} />}
        </div>
        {query.error && <ReadState of={query} />}
        {task && <AskList task={task} place="terminal" />}
      </header>
      <main className="terminal-main" aria-label={t.terminal.title}>
        <div ref={screen} className="terminal-screen" />
        <p className="terminal-problem" role="status">
          {problem && <Sentence text={problem} />}
        </p>
        <KeyBar isCtrlHeld={isCtrlHeld} onKey={(key) => attachment.current?.press(key)} />
      </main>
    </div>
  )
}

export function TerminalPage({ id }: { id: string }): ReactNode {
  const workspace = useWorkspace()
  if (useCanWrite()) return <Session id={id} />
  if (!workspace.data) return <ReadState of={workspace} />
  return (
    <DeadEnd title={t.terminal.notForViewers}>
      <Link className="link" href={taskPath(id)}>
        {t.terminal.backToTask}
      </Link>
    </DeadEnd>
  )
}
