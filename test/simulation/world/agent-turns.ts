// What the model agent chooses to do.
import type { Launch } from '../../../src/host/tmux/launch-script.ts'
import type { Dialog } from '../../../src/rules/facts.ts'
import type { Agent } from './agent.ts'
import { commit } from './forge.ts'
import { steer } from './steering.ts'
import { HOUR, MINUTE, SECOND } from './timeline.ts'
import { wordsIn } from './work.ts'

/** Resolves with whether the turn ends there. */
type Move = (agent: Agent) => Promise<boolean>

function moveOn({ world, work }: Agent): void {
  work.movedOnAt = world.time.now
  for (const question of work.questions.values()) question.isUnattended = false
}

function newDialog({ world }: Agent): Dialog {
  const ref = world.newWord('d')
  const kind = world.random.pick(['plan', 'question', 'permission'] as const)
  if (kind === 'plan') return { kind, ref, plan: `Plan ${ref}` }
  if (kind === 'permission') return { kind, ref, tool: 'Bash', command: `run ${ref}`, reason: null }
  const choices = [world.newWord('w'), world.newWord('w')].map((label) => ({ label, description: '' }))
  return { kind, ref, questions: [{ text: `Which for ${ref}?`, choices, multiple: false }], blocking: true }
}

const moves = {
  async commit({ world, work }) {
    commit(world, work)
    return false
  },
  async edit({ work }) {
    if (work.branch) work.branch.isDirty = true
    return false
  },
  async longCommand(agent) {
    await agent.sleep(MINUTE, 40 * MINUTE)
    return false
  },
  async dialog(agent) {
    await agent.showDialog(newDialog(agent))
    return false
  },
  async milestone(agent) {
    moveOn(agent)
    agent.world.happen(agent.work, 'agent: reported a milestone')
    await agent.report('milestone', { text: 'A step is done' })
    return false
  },
  async ask(agent) {
    const { world, work } = agent
    const word = world.newWord('q')
    const choices = [world.newWord('w'), world.newWord('w')]
    const dueAt = world.random.chance(0.15) ? world.time.now + world.random.duration(30 * MINUTE, 2 * HOUR) : null
    work.questions.set(word, { choices, askedAt: world.time.now, dueAt, isUnattended: true })
    world.happen(work, 'agent: asked', word)
    const due = dueAt === null ? {} : { due: new Date(dueAt).toISOString() }
    const asked = { question: `Which for ${word}?`, choices, kind: world.random.pick(['question', 'blocker']), ...due }
    await agent.report('ask', asked)
    if (world.random.chance(0.2)) {
      world.happen(work, 'agent: repeated its question', word)
      await agent.report('ask', asked)
    }
    return world.random.chance(0.7)
  },
  async resolve(agent) {
    agent.work.resolvedAt = agent.world.time.now
    for (const question of agent.work.questions.values()) question.isUnattended = false
    await agent.report('resolve_ask', {})
    return false
  },
  async finish(agent) {
    const { world, work } = agent
    const isReady = work.branch?.commits.length && !work.branch.isDirty
    if (!isReady && (!world.isStormy || world.random.chance(0.8))) commit(world, work)
    moveOn(agent)
    Object.assign(work, { finishedAt: world.time.now, hasWorkLeft: false })
    world.happen(work, 'agent: finished')
    if (world.isStormy && world.random.chance(0.2))
      world.time.after(world.random.duration(1, 20 * SECOND), () => void steer(world, work, 'amend'))
    await agent.report('finish', { summary: 'All done' })
    return world.random.chance(0.85)
  },
} satisfies Record<string, Move>

function nextMove({ world, work, outputFile }: Agent): keyof typeof moves | 'rest' {
  if (!world.isStormy) return work.hasWorkLeft && !work.isAbandoned ? 'finish' : 'rest'
  const dialog = outputFile ? 0 : 1
  if (!work.hasWorkLeft) return world.random.weighted({ rest: 30, commit: 2, milestone: 1, ask: 1, dialog })
  const resolve = work.questions.size > 0 ? 1 : 0
  const weights = {
    commit: 2,
    edit: 1,
    longCommand: 2,
    dialog: 4 * dialog,
    milestone: 1,
    ask: 4,
    resolve,
    finish: 5,
    rest: 2,
  }
  return world.random.weighted(weights)
}

function setTurn(agent: Agent, open: boolean): void {
  const turn = { type: 'turn', at: agent.world.time.now, open } as const
  agent.isInTurn = open
  agent.world.happen(agent.work, open ? 'agent: began a turn' : 'agent: ended its turn')
  agent.write(turn)
  agent.push({ ...turn, pushed: true })
}

async function takeTurn(agent: Agent): Promise<void> {
  const { world, work } = agent
  setTurn(agent, true)
  for (let isOver = false; !isOver; ) {
    agent.readInput()
    await agent.sleep(300, MINUTE)
    if (world.strikes('agent dies', work))
      return world.random.chance(0.7) ? agent.exit(1, 'agent: crashed') : agent.vanish('agent: lost its pane')
    const move = nextMove(agent)
    if (move === 'rest') break
    if (world.strikes('crash as an agent calls', work)) world.server.crash()
    const denial = await agent.hook({ event: 'before a call', ref: world.newWord('call-') })
    if (denial) world.happen(work, 'agent: had a call held')
    for (const words of denial ?? []) agent.hear(words)
    if (!denial && move !== 'finish') work.workedAt = world.time.now
    if (!denial) isOver = await moves[move](agent)
    agent.write({ type: 'wrote', at: world.time.now })
    for (const note of (await agent.hook({ event: 'pause' })) ?? []) agent.hear(note)
  }
  setTurn(agent, false)
}

/** It starts afresh, so it is rightly given its amendments again. */
function startPlainCommand(agent: Agent, prompt: string): void {
  const { amendments, heard, given } = agent.work
  for (const word of wordsIn(prompt, 'w'))
    if (amendments.some((one) => one.word === word)) given.set(word, (heard.get(word)?.length ?? 0) + 1)
  agent.phase = 'running'
  agent.enter(prompt)
}

async function startUp(agent: Agent, prompt: string | undefined): Promise<void> {
  const { world } = agent
  await agent.sleep(200, 3 * SECOND)
  if (world.isStormy && world.random.chance(0.1)) {
    agent.phase = 'asks for trust'
    world.happen(agent.work, 'agent: showed a start-up dialog')
    void world.time.sleep(world.random.duration(5 * SECOND, 10 * MINUTE)).then(() => agent.trust())
    await agent.until(() => agent.phase === 'starting')
  }
  agent.phase = 'running'
  world.happen(agent.work, 'agent: became ready')
  agent.push({ type: 'ready' })
  if (prompt) agent.receive(prompt)
}

export async function live(agent: Agent, { command, env }: Launch): Promise<void> {
  if (agent.outputFile) startPlainCommand(agent, env.VIGIE_PROMPT ?? '')
  else await startUp(agent, command[1])
  while (agent.isAlive) {
    await agent.until(() => agent.input.length > 0)
    await agent.sleep(5, 500)
    await takeTurn(agent)
  }
}
