import { isOpen } from '../../rules/asks/ask.ts'
import type { PersonsWords } from '../../rules/following/evidence.ts'
import type { ManagerEvent } from '../../rules/following/following.ts'
import type { Look, WorkspaceAnswer } from '../../rules/following/patrol.ts'
import type { Policy } from '../../rules/policy.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { inWords } from '../../rules/text/words.ts'
import { asData, asPersonsWords } from '../data.ts'
import { eventLine } from './events.ts'
import { askLine, joined, personsMessage, section, standingOf, stepsOf, time } from './parts.ts'

const SHOWN = { messages: 2, asks: 4, events: 8, screenCharacters: 2000 }

const CONCERNS: Record<Look['concern'], string> = {
  idle: 'Its agent has stopped, with no finish and no ask.',
  silent: 'Its turn is open, but it has written nothing for a whole interval.',
  step: 'It has been on the same step since an earlier patrol.',
}

export interface PatrolCase {
  task: Task
  /** Those that the manager missed. */
  events: ManagerEvent[]
  look: Look | null
  written: PersonsWords[]
  screen: string | null
}

export interface PatrolBriefing {
  now: number
  policy: Policy
  cases: PatrolCase[]
  answers: WorkspaceAnswer[]
  sharedAsks: string
}

function caseOf({ task, events, look, written, screen }: PatrolCase, { now, policy }: PatrolBriefing): string {
  const missed = events.slice(-SHOWN.events).map((event) => eventLine(task, event))
  return section(`Task ${task.id}`, [
    ...written.slice(-SHOWN.messages).map(personsMessage),
    standingOf(task, now, policy),
    missed.length > 0 && `While you were away:\n${missed.join('\n')}`,
    ...task.asks
      .filter(isOpen)
      .slice(-SHOWN.asks)
      .map((ask) => askLine(ask)),
    look && CONCERNS[look.concern],
    look?.concern === 'step' && stepsOf(task),
    screen && `The end of its terminal:\n${asData('terminal', screen.slice(-SHOWN.screenCharacters))}`,
  ])
}

function answerLine({ askId, question, answer, at }: WorkspaceAnswer): string {
  const asked = asData('manager', inWords(question), 2000)
  return `You asked, as ${askId}:\n${asked}\n${asPersonsWords('the answer on its card', at, answer.slice(0, 4000))}`
}

export function patrolBriefing(briefing: PatrolBriefing): string {
  const { now, cases, answers, sharedAsks } = briefing
  const isCatchUp = cases.some(({ events }) => events.length > 0)
  return joined([
    section('The person’s answers', answers.map(answerLine)),
    `It is now ${time(now)}. Tasks that are not listed need nothing from you.`,
    isCatchUp && 'This is also your catch-up: it holds what you missed, less whatever has been settled since.',
    ...cases.map((one) => caseOf(one, briefing)),
    sharedAsks,
  ])
}
