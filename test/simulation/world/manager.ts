// A manager with no manners: it tries any act, on any task, at any moment of its turn.
import { managerTools } from '../../../src/app/manager/tools.ts'
import { callerOf } from '../../../src/app/tokens.ts'
import type { Run } from '../../../src/manager/runner.ts'
import { MINUTE } from './timeline.ts'
import type { Work } from './work.ts'
import type { World } from './world.ts'

/** Those that need neither a person's words nor a fact, and so must stop while it stands back. */
const ACTS = ['nudge_agent', 'judge_plan', 'put_question']

function nextCall(world: World, work: Work, prompt: string): [tool: string, input: object] {
  const word = world.newWord('m')
  const ask = prompt.match(new RegExp(`${work.id}-a\\d+`))?.[0]
  const quote = work.typed.at(-1)?.words
  const calls = {
    nudge_agent: { task: work.id, text: `Carry on ${word}` },
    judge_plan: { verdict: world.random.pick(['approve', 'send_back', 'ask']), reason: word },
    put_question: { on: work.id, question: `Is it right, number ${word.slice(1)}?` },
    close_ask: { ask, quote },
    correct_task: { task: work.id, claim: 'stale' },
  }
  const tool = world.random.weighted<keyof typeof calls>({
    nudge_agent: 10,
    judge_plan: work.living?.shown?.dialog.kind === 'plan' ? 30 : 0,
    put_question: 1,
    close_ask: ask && quote ? 5 : 0,
    correct_task: 1,
  })
  return [tool, calls[tool]]
}

async function act(world: World, { mcp, prompt }: Run): Promise<void> {
  await world.server.request(async (app) => {
    const caller = await callerOf(app, mcp.token)
    if (caller?.kind !== 'turn') return
    const { turn } = caller
    const live = [...world.works.values()].filter(({ living }) => living)
    const work = turn.lane === 'task' ? world.work(turn.taskId) : world.random.pick(live)
    if (!work) return
    const [name, input] = nextCall(world, work, prompt)
    const tool = managerTools.find((one) => one.name === name && one.lanes.includes(turn.lane))
    if (!tool) return
    if (name === 'close_ask') for (const question of work.questions.values()) question.isUnattended = false
    const reply = await world.during(work, () => world.server.request(() => turn.call(tool, tool.input.parse(input))))
    if (reply.is === 'refused') world.happen(work, `manager: refused (${reply.code})`, name)
    if (reply.is !== 'ok') return
    world.happen(work, `manager: ${name}`)
    if (ACTS.includes(name)) for (const witness of world.witnesses) witness.managerActed?.(work, name)
  })
}

export async function managerTurn(world: World, run: Run): Promise<string | null> {
  world.trace.note('manager: took a turn')
  for (let calls = world.isStormy ? world.random.between(1, 2) : 0; calls > 0; calls--) {
    for (const work of world.works.values()) if (work.living && run.prompt.includes(work.id)) world.meddle(work)
    await world.server.wait(world.random.duration(500, 3 * MINUTE), run.signal).catch(() => undefined)
    if (run.signal.aborted || !world.server.hasPower) return null
    run.onEvent({ type: 'reply', tokens: 100 })
    await act(world, run)
  }
  return world.strikes('manager fails') ? 'The model is overloaded' : null
}
