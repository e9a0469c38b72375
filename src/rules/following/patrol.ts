import { type Ask, askedWords, isOpen } from '../asks/ask.ts'
import type { Change, Unit } from '../change.ts'
import type { Policy } from '../policy.ts'
import { hasOpenSubtask } from '../tasks/subtasks.ts'
import { activeAt, type Task } from '../tasks/task.ts'
import type { Text } from '../text/text.ts'
import { whyHandsOff } from './limits.ts'
import { fruitlessNudges } from './nudges.ts'

export const PATROL_ID = 'patrol'

const ANSWERS_KEPT = 20

/** How a task looked, since when, and whether the manager has been shown it so. */
export interface Look {
  concern: 'idle' | 'silent' | 'step'
  sign: string
  since: number
  shown: boolean
}

export interface WorkspaceAnswer {
  askId: string
  question: Text
  answer: string
  at: number
}

/** The manager's own unit: its patrols, and the questions that it puts on the workspace. */
export interface Patrol extends Unit {
  /** A patrol is due while more have been called for than made. */
  called: number
  made: number
  endedAt: number
  /** Tasks that changed after this revision may hold events that the manager has missed. */
  revision: number
  /** A turn has failed, so the next that succeeds shows that the manager is back. */
  isBehind: boolean
  looks: Record<string, Look>
  answers: WorkspaceAnswer[]
  deeds: string[]
}

export function firstPatrol(now: number, revision: number): Patrol {
  const counts = { askCount: 0, called: 0, made: 0 }
  return {
    id: PATROL_ID,
    ...counts,
    asks: [],
    endedAt: now,
    revision,
    isBehind: false,
    looks: {},
    answers: [],
    deeds: [],
  }
}

export function callForPatrol({ unit }: Change<Patrol>): void {
  unit.called += 1
  unit.isBehind = false
}

export function settlePatrol(change: Change<Patrol>): number | null {
  const { unit, now, policy } = change
  if (policy.manager !== 'on') return null
  const dueAt = unit.endedAt + policy.patrolEveryMs
  if (unit.called === unit.made && dueAt > now) return dueAt
  if (unit.called === unit.made) callForPatrol(change)
  change.effects.add('patrol')
  return null
}

export function workspaceQuestionEnded(change: Change<Patrol>, ask: Ask): void {
  if (!ask.ending?.answer) return
  const answered = { askId: ask.id, question: askedWords(ask), answer: ask.ending.answer, at: change.now }
  change.unit.answers = [...change.unit.answers, answered].slice(-ANSWERS_KEPT)
  callForPatrol(change)
}

/** Whether nothing but the agent itself is holding the task up, and the manager is free to do something about it. */
function isLeftToAgent(task: Task, now: number, policy: Policy): boolean {
  if (task.ending || task.revisit || task.finish || task.accepted || task.session.phase !== 'running') return false
  if (task.asks.some(isOpen) || task.dialogs.some(({ gone }) => !gone) || hasOpenSubtask(task)) return false
  if (task.messages.some(({ status, wakes }) => status === 'waiting' && wakes)) return false
  return whyHandsOff(task, now, policy) === null
}

function sightOf(task: Task, now: number, policy: Policy): Pick<Look, 'concern' | 'sign'> | null {
  if (!isLeftToAgent(task, now, policy)) return null
  const sign = `${activeAt(task)} ${fruitlessNudges(task)}`
  if (task.status.label === 'idle') return { concern: 'idle', sign }
  if (activeAt(task) + policy.patrolEveryMs <= now) return { concern: 'silent', sign }
  const step = task.steps.find(({ status }) => status === 'active')
  return step ? { concern: 'step', sign: `${task.milestone?.at} ${step.text.slice(0, 200)}` } : null
}

/** Null for a task that gives a patrol nothing to look at. */
export function lookAt(task: Task, earlier: Look | undefined, now: number, policy: Policy): Look | null {
  const sight = sightOf(task, now, policy)
  if (!sight) return null
  const isSame = earlier?.concern === sight.concern && earlier.sign === sight.sign
  return isSame ? earlier : { ...sight, since: now, shown: false }
}

/** The manager is shown each state of a task once, and a step only when it has outlasted a whole interval. */
export function isWorthATurn({ concern, since, shown }: Look, now: number, policy: Policy): boolean {
  return !shown && (concern !== 'step' || since + policy.patrolEveryMs <= now)
}

export interface PatrolReport {
  called: number
  /** Null if its turn failed: the next patrol then sees it all again. */
  seen: Pick<Patrol, 'looks' | 'revision' | 'answers'> | null
}

export function patrolEnded({ unit, now }: Change<Patrol>, { called, seen }: PatrolReport): void {
  Object.assign(unit, { made: called, endedAt: now })
  if (!seen) return
  const answers = unit.answers.filter(({ askId }) => !seen.answers.some((read) => read.askId === askId))
  Object.assign(unit, { ...seen, answers })
}
