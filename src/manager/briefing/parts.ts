import type { Ask } from '../../rules/asks/ask.ts'
import type { PersonsWords } from '../../rules/following/evidence.ts'
import { whyHandsOff } from '../../rules/following/limits.ts'
import { fruitlessNudges } from '../../rules/following/nudges.ts'
import type { Policy } from '../../rules/policy.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { inWords } from '../../rules/text/words.ts'
import { asData, asPersonsWords } from '../data.ts'

const MESSAGE_CHARACTERS = 4000
const ASK_CHARACTERS = 600

const PLACES = { terminal: 'the agent’s terminal', chat: 'the chat', card: 'a message to the agent' }

export function time(at: number): string {
  return new Date(at).toISOString()
}

/** Nothing for no items. Past `most` it keeps the last ones, and says how many it left out. */
export function section(heading: string, items: (string | null | false)[], most = Infinity): string {
  const given = items.filter((item) => !!item)
  if (given.length === 0) return ''
  const omitted = given.length > most ? [`(${given.length - most} earlier ones are left out.)`] : []
  return [`## ${heading}`, ...omitted, ...given.slice(-Math.min(most, given.length))].join('\n\n')
}

export function joined(parts: (string | null | false)[]): string {
  return parts.filter((part) => !!part).join('\n\n')
}

export function personsMessage({ where, at, text, cut }: PersonsWords): string {
  const isCut = cut || text.length > MESSAGE_CHARACTERS
  const shown = asPersonsWords(PLACES[where], at, text.slice(0, MESSAGE_CHARACTERS))
  return isCut ? `${shown}\nThat message goes on, and the rest may say otherwise.` : shown
}

export function askLine(ask: Ask, place = '', maxCharacters = ASK_CHARACTERS): string {
  const title = inWords(ask.title)
  const body = ask.text && ask.kind !== 'plan' ? inWords(ask.text) : ''
  const choices = ask.choices.length > 0 && `Choices: ${ask.choices.join(' | ')}`
  const words = [!body.startsWith(title) && title, body, choices].filter(Boolean).join('\n')
  const facts = [ask.kind, place, `asked ${time(ask.askedAt)}`, ask.joinedTo && `joined to ${ask.joinedTo.askId}`]
  return `Ask ${ask.id} (${facts.filter(Boolean).join(', ')}):\n${asData(ask.source, words, maxCharacters)}`
}

export function stepsOf({ steps }: Task): string | null {
  return steps.length === 0
    ? null
    : asData('agent', steps.map(({ status, text }) => `[${status}] ${text}`).join('\n'), 3000)
}

/** Where a task stands, and what the server would refuse there. */
export function standingOf(task: Task, now: number, policy: Policy): string {
  const { status, milestone, wroteAt } = task
  const handsOff = whyHandsOff(task, now, policy)
  const nudges = fruitlessNudges(task)
  const facts = [
    `Task ${task.id} is ${status.label} since ${time(status.since)}.`,
    wroteAt === null ? 'Its agent has written nothing yet.' : `Its agent last wrote at ${time(wroteAt)}.`,
    nudges > 0 && `Your nudges with no result so far: ${nudges}.`,
    handsOff && `${inWords(handsOff)} You may still read their words.`,
  ]
  const words = [
    `Title: ${task.title}`,
    milestone && `Milestone at ${time(milestone.at)}: ${milestone.text}`,
    nudges > 0 && `Your last nudge: ${task.following.nudges?.last}`,
  ]
  return `${facts.filter(Boolean).join(' ')}\n${asData('task', words.filter(Boolean).join('\n'), 900)}`
}
