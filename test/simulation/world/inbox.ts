// What a person does with an ask.
import type { AskView } from '../../../src/app/views/schemas.ts'
import { mergeBranch } from './forge.ts'
import { insist, request } from './page.ts'
import { type Work, wordsIn } from './work.ts'
import type { World } from './world.ts'

export function give(world: World, work: Work, word: string): void {
  work.given.set(word, (work.given.get(word) ?? 0) + 1)
  work.spokeAt = world.time.now
}

function attend(work: Work, ask: AskView): void {
  const question = work.questions.get(wordsIn(ask.text, 'q')[0] ?? '')
  if (question) question.isUnattended = false
}

function chooseAnswer(world: World, ask: AskView): string | undefined {
  const buttons = ask.buttons.map(({ answer }) => answer)
  const isEager = !world.isStormy || world.random.chance(0.75)
  if (isEager && buttons.length > 0) return ask.kind === 'question' ? world.random.pick(buttons) : buttons[0]
  return ask.reply && (buttons.length === 0 || world.random.chance(0.7))
    ? world.newWord('w')
    : world.random.pick(buttons)
}

async function answerOnPage(world: World, work: Work, ask: AskView, answer: string): Promise<void> {
  const [word] = wordsIn(answer, 'w')
  const at = world.time.now
  world.clicked.answer.add(ask.id)
  attend(work, ask)
  if (word) give(world, work, word)
  if (answer === 'abandon' || answer === 'accept') work.triedAt[answer] = at
  else if (ask.kind === 'review') work.triedAt.changes = at
  else if (ask.kind !== 'merge') work.spokeAt = at
  if (answer === 'retry') work.triedAt.stop = at
  world.happen(work, `person: answered a ${ask.kind} ask`, `${ask.id} v${ask.version} ${answer}`)
  const click = () => insist(world, 'POST /api/asks/{id}/answer', { id: ask.id, version: ask.version, answer })
  const replies = await Promise.all(world.strikes('click twice', work) ? [click(), click()] : [click()])
  const isTaken = replies.some((reply) => reply !== null)
  if (isTaken && word) {
    const dialog = wordsIn(ask.text, 'd')[0] ?? null
    work.said.push({ word, at, ask: { id: ask.id, version: ask.version, dialog } })
  }
  if (isTaken && (answer === 'accept' || answer === 'merge')) work.acceptedAt = at
  if (answer !== 'abandon') return
  // A crash may have swallowed the reply to the click that counted.
  work.isAbandoned ||= isTaken || (await insist(world, 'GET /api/asks/{id}', { id: ask.id }))?.ending?.answer === answer
}

export function type(world: World, work: Work, words: string): void {
  const agent = work.living
  if (agent?.phase !== 'running' || agent.shown || agent.outputFile) return
  work.typed.push({ at: world.time.now, words })
  work.spokeAt = world.time.now
  for (const question of work.questions.values()) if (question.choices.includes(words)) question.isUnattended = false
  world.happen(work, 'person: typed', words)
  agent.receive(words, world.time.now)
}

export function answerInTerminal(world: World, work: Work): void {
  const dialog = work.living?.shown?.dialog
  if (!dialog) {
    const { choices = [] } = [...work.questions.values()].at(-1) ?? {}
    return type(world, work, (world.random.chance(0.7) && world.random.pick(choices)) || 'Use whichever is simpler')
  }
  if (world.random.chance(0.15)) return work.living?.endDialog('terminal', 'dropped', [])
  if (dialog.kind !== 'question')
    return work.living?.endDialog('terminal', world.random.pick(['granted', 'refused']), [])
  work.living?.endDialog('terminal', 'granted', [world.random.pick(dialog.questions[0]?.choices ?? [])?.label ?? ''])
}

async function close(world: World, work: Work, ask: AskView): Promise<void> {
  world.clicked.close.add(ask.id)
  attend(work, ask)
  world.happen(work, 'person: closed an ask', ask.id)
  await request(world, 'POST /api/asks/{id}/close', { id: ask.id, version: ask.version })
}

async function settleOnTask(world: World, work: Work, ask: AskView): Promise<void> {
  const { random } = world
  if (ask.terminal && work.living?.shown) return answerInTerminal(world, work)
  const answer = chooseAnswer(world, ask)
  // An agent that is only ever told to go on would be asked about for ever.
  if (answer === undefined || (ask.kind === 'control' && !world.isStormy)) return close(world, work, ask)
  const isAgents = ask.source === 'agent'
  const elsewhere = world.isStormy && (isAgents || ask.kind === 'merge') ? 3 : 0
  const way = random.weighted({ page: 10, elsewhere, both: elsewhere, close: +world.isStormy })
  if (way === 'close') return close(world, work, ask)
  const actElsewhere = (): void => {
    if (isAgents) answerInTerminal(world, work)
    else if (!work.isMerged) mergeBranch(world, work, 'person: merged on the forge')
  }
  if (way === 'elsewhere') return actElsewhere()
  if (way === 'both') world.time.after(random.duration(1, 300), actElsewhere)
  await answerOnPage(world, work, ask, answer)
}

/** The ask is as the person saw it, which may be some time ago. */
export async function settle(world: World, ask: AskView): Promise<void> {
  if (ask.taskId) {
    const work = world.work(ask.taskId)
    return world.during(work, () => settleOnTask(world, work, ask))
  }
  world.clicked.answer.add(ask.id)
  world.trace.note('person: resumed the lost sessions', '', ask.id)
  await insist(world, 'POST /api/asks/{id}/answer', { id: ask.id, version: ask.version, answer: 'resume' })
}

export async function reopen(world: World): Promise<void> {
  const settled = (await insist(world, 'GET /api/inbox'))?.settled ?? []
  const ask = world.random.pick(settled.filter(({ ending, taskId }) => taskId && ending?.reopenable).slice(0, 3))
  if (!ask?.taskId) return
  const work = world.work(ask.taskId)
  world.clicked.reopen.add(ask.id)
  world.happen(work, 'person: reopened an ask', ask.id)
  await world.during(work, () => request(world, 'POST /api/asks/{id}/reopen', { id: ask.id, version: ask.version }))
}
