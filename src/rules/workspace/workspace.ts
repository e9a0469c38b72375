import { type Answer, takeAnswer } from '../asks/answers.ts'
import type { ClosingRule } from '../asks/ask.ts'
import { askAsSeen, causeGone, endByClick, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { offerOf } from '../asks/offers.ts'
import type { Change, Unit } from '../change.ts'
import { leftToManagerUntil } from '../goals/recovery.ts'
import type { ManagerChoice } from '../manager/state.ts'
import type { Policy } from '../policy.ts'
import type { Task } from '../tasks/task.ts'
import { type Text, text } from '../text/text.ts'

export const WORKSPACE_ID = 'workspace'

export interface Workspace extends Unit {
  /** Absent until a person has named it. */
  name?: string
  /** The sessions that the one Resume ask stands for. */
  lost: { id: string; line: Text }[]
  /** Each reopening marks a rule that misfired. */
  reopenings: Partial<Record<ClosingRule, number>>
  /** Absent until a person has chosen. */
  manager?: ManagerChoice
  /** The state that the other units were last told of. */
  managerWas?: Policy['manager']
}

export function emptyWorkspace(): Workspace {
  return { id: WORKSPACE_ID, askCount: 0, asks: [], lost: [], reopenings: {} }
}

export function isLost(task: Task): boolean {
  return task.session.closing?.lost === true && leftToManagerUntil(task) === null
}

/** To be applied when a task's session has just been lost, or has just stopped being so. */
export function lossChanged(change: Change<Workspace>, { id, title, session }: Task, lost: boolean): void {
  const workspace = change.unit
  const isAsking = openAsks(change, 'sessions_lost').length > 0
  const others = workspace.lost.filter((task) => task.id !== id)
  if (!lost && others.length === workspace.lost.length) return
  // Those of an ask that a person closed are kept in case it is reopened, and left out of the next.
  workspace.lost = lost
    ? [...(isAsking ? others : []), { id, line: text('lost_session', { title, why: session.closing?.why ?? '' }) }]
    : others
  if (!lost && !isAsking) return
  if (workspace.lost.length === 0) {
    causeGone(change, 'sessions_lost', text('ended_none_lost'))
    return
  }
  raiseAsk(change, {
    kind: 'blocked',
    ref: 'sessions_lost',
    cause: { type: 'sessions_lost' },
    title: text('ask_sessions_lost', { count: workspace.lost.length }),
    text: text('list', { items: workspace.lost.map(({ line }) => line) }),
  })
}

/** Returns the tasks to resume. */
export function answerWorkspaceAsk(change: Change<Workspace>, answer: Answer): string[] {
  takeAnswer(change, (ask) => offerOf(ask, null), answer)
  return change.unit.lost.splice(0).map(({ id }) => id)
}

export function closeWorkspaceAsk(change: Change<Workspace>, askId: string, version: number): void {
  endByClick(change, askAsSeen(change, askId, version), null)
}

export function countReopening({ unit }: Change<Workspace>, rule: ClosingRule): void {
  unit.reopenings[rule] = (unit.reopenings[rule] ?? 0) + 1
}
