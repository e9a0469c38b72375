import type { Ask } from '../../../src/rules/asks/ask.ts'
import type { Message } from '../../../src/rules/messages/message.ts'
import type { Row } from '../machine/database.ts'
import type { World } from '../world/world.ts'
import { answers } from './answers.ts'
import { askEndings, askedOnce } from './asks.ts'
import { certificates } from './certificates.ts'
import type { Checker } from './checker.ts'
import { labels } from './labels.ts'
import { proof } from './proof.ts'
import { standingBack } from './standing-back.ts'

const CHECKERS = {
  labels,
  'ask endings': askEndings,
  'asked once': askedOnce,
  answers,
  proof,
  certificates,
  'standing back': standingBack,
}

function show(world: World, checkers: Checker[], { table, subject, state }: Row): void {
  world.trace.absorb(state)
  if (table === 'asks') {
    const ask: Ask = JSON.parse(state)
    const work = world.works.get(subject) ?? null
    const detail = `${ask.id} v${ask.version} ${ask.kind} ${ask.ref} ${ask.held ?? ''}`
    world.trace.note(`ask: ${ask.ending?.closedBy?.rule ?? ask.status}`, work?.id, detail)
    for (const checker of checkers) checker.ask?.(work, ask)
  } else if (table === 'messages') {
    const message: Message = JSON.parse(state)
    world.trace.note(
      `message: ${message.status}`,
      subject,
      `${message.id} ${message.purpose} ${message.why?.code ?? ''}`,
    )
    for (const checker of checkers) checker.message?.(world.work(subject), message)
  } else {
    const task = JSON.parse(state)
    for (const checker of checkers) checker.task?.(world.work(subject), task)
  }
}

export function attachCheckers(world: World): Checker[] {
  const checkers = Object.entries(CHECKERS).map(([name, make]) =>
    make(world, (work, problem) => world.fail(name, work?.id ?? '', problem)),
  )
  world.witnesses.push(...checkers)
  world.database.onCommit = (rows) => {
    for (const row of rows) show(world, checkers, row)
  }
  return checkers
}
