import { text, verbatim } from '../text/text.ts'
import { launchFailed } from './launch.ts'
import { closeSession } from './session.ts'
import { hasProcess, type TaskChange } from './task.ts'

export interface Exit {
  /** Null when a signal ended it. */
  status: number | null
  screen: string
}

export function sessionExited(change: TaskChange, { status, screen }: Exit): void {
  const { session, agent } = change.unit
  if (!hasProcess(change.unit)) return
  if (session.phase === 'starting' && !session.stopping) {
    launchFailed(change, session.run, text('launch_agent_exited', { agent }), screen)
    return
  }
  const why =
    status === null ? text('closed_killed') : text(status === 0 ? 'closed_exited' : 'closed_crashed', { status })
  closeSession(change, { why, lost: status !== 0, evidence: screen ? verbatim(screen) : null })
}

export function exitReported(change: TaskChange, asked: boolean): void {
  if (change.unit.session.phase !== 'running') return
  closeSession(change, { why: text(asked ? 'closed_by_person' : 'closed_killed'), lost: !asked })
}
