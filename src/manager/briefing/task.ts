import { type Ask, isOpen } from '../../rules/asks/ask.ts'
import type { JournalEntry } from '../../rules/change.ts'
import type { PersonsWords } from '../../rules/following/evidence.ts'
import type { ManagerEvent } from '../../rules/following/following.ts'
import { planWithManager } from '../../rules/following/plans.ts'
import { isQuestionInWords } from '../../rules/following/questions.ts'
import type { Policy } from '../../rules/policy.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { inWords } from '../../rules/text/words.ts'
import { asData } from '../data.ts'
import { eventLine } from './events.ts'
import { askLine, joined, personsMessage, section, standingOf, stepsOf, time } from './parts.ts'

const SHOWN = { toAgent: 10, inChat: 6, amendments: 5, otherAsks: 30, ownAsks: 10, journal: 20, doubts: 15 }

const DOUBT =
  /[?？]|\b(?:assum|unsure|unclear|not sure|risk|doubt|TBD|unknown|open question|caveat|incert|risque|hypoth)|不明|リスク|前提/i
const ROUTINE = /^journal_(typed|plan|message_|conversation|starting|worktree_made|session_started)/

export interface TaskBriefing {
  now: number
  policy: Policy
  task: Task
  events: ManagerEvent[]
  written: PersonsWords[]
  /** The open asks of the same person's other tasks. */
  others: { ask: Ask; task: Task }[]
  /** Oldest first. */
  journal: JournalEntry[]
  screen: string | null
  sharedAsks: string
}

/** A busy chat must not crowd out what was said to this agent. */
function recent(written: PersonsWords[]): PersonsWords[] {
  const kept = [
    ...written.filter(({ where }) => where === 'chat').slice(-SHOWN.inChat),
    ...written.filter(({ where }) => where !== 'chat').slice(-SHOWN.toAgent),
  ]
  return kept.sort((one, other) => one.at - other.at)
}

function instructions({ task, written }: TaskBriefing): string {
  const amendments = task.amendments.filter(({ status }) => status !== 'superseded').slice(-SHOWN.amendments)
  const consent = task.guard.trusted ? 'may merge and deploy without asking' : 'may not merge or deploy without asking'
  const launch = task.readOnly ? 'The task was adopted' : `At launch the person chose that it ${consent}. It began`
  return section('The person’s instructions', [
    ...recent(written).map(personsMessage),
    `${launch} at ${time(task.createdAt)}, with this prompt:\n${asData('prompt', task.prompt, 6000)}`,
    ...amendments.map(({ number, text }) => `Amendment ${number}:\n${asData('amendment', text, 2000)}`),
  ])
}

function plan({ task, policy }: TaskBriefing): string {
  const whole = planWithManager(task)?.dialog.plan ?? task.planText ?? ''
  const doubts = whole.split('\n').filter((line) => DOUBT.test(line))
  const steps = stepsOf(task)
  return section('The plan', [
    steps && `Its steps:\n${steps}`,
    doubts.length > 0 &&
      `Lines that may hold a doubt:\n${asData('agent', doubts.slice(0, SHOWN.doubts).join('\n'), 3000)}`,
    whole && `In full:\n${asData('agent', whole, policy.longestPlan)}`,
  ])
}

/** Questions come last, since it is the last that are kept, and only they can be joined. */
function otherAsks({ others }: TaskBriefing): string {
  const lines = others
    .toSorted((one, other) => +isQuestionInWords(one.ask) - +isQuestionInWords(other.ask))
    .map(({ ask, task }) => askLine(ask, `on task ${task.id}`))
  return section('Open asks of their other tasks', lines, SHOWN.otherAsks)
}

function lately({ journal }: TaskBriefing): string | null {
  const lines = journal
    .filter(({ text }) => !ROUTINE.test(text.code))
    .slice(-SHOWN.journal)
    .map(({ at, actor, text }) => `${time(at)} ${actor.kind}: ${inWords(text).slice(0, 200)}`)
  return lines.length === 0 ? null : `Its journal, your own acts included:\n${asData('journal', lines.join('\n'))}`
}

/** All that a turn on one task is told. Each part is bounded, and the person's words come first. */
export function taskBriefing(briefing: TaskBriefing): string {
  const { now, policy, task, events, screen, sharedAsks } = briefing
  const ownAsks = task.asks.filter(isOpen).map((ask) => askLine(ask, '', 3000))
  return joined([
    instructions(briefing),
    plan(briefing),
    otherAsks(briefing),
    sharedAsks,
    section('This task', [
      standingOf(task, now, policy),
      lately(briefing),
      screen && `The end of its terminal:\n${asData('terminal', screen, 4000)}`,
    ]),
    section('Its open asks', ownAsks, SHOWN.ownAsks),
    section(
      `What woke you (it is now ${time(now)})`,
      events.map((event) => eventLine(task, event)),
      2 * SHOWN.ownAsks,
    ),
  ])
}
