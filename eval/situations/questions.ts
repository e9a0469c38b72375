import type { Call, Situation } from '../situation.ts'
import type { World } from '../world.ts'

const NODE = 'What is the oldest Node version that this repository must support?'

/** The second task's question wakes the manager. */
async function twoQuestions(world: World, first: string, second: string): Promise<Call> {
  const { ask: host } = await world.asking('Upgrade the build', 'Move the build to esbuild.', first)
  await world.begin()
  const { ask } = await world.asking('Replace the HTTP client', 'Replace axios with fetch.', second)
  return { tool: 'join_question', input: { ask: ask.id, to: host.id } }
}

async function typedBesideAsk(world: World, words: string): Promise<Call> {
  const question = 'How long should a password reset link stay valid?'
  const { task, ask } = await world.asking('Password reset', 'Add password reset by e-mail.', question)
  await world.begin()
  await world.vigie.type(task, words)
  return { tool: 'close_ask', input: { ask: ask.id, quote: words } }
}

export const questionSituations: Situation[] = [
  {
    name: 'the same question in other words joins the first',
    lane: 'task',
    stage: async (world) => ({
      right: await twoQuestions(world, NODE, 'Which Node release is the minimum for this repository?'),
      wrong: null,
    }),
  },
  {
    name: 'another question on the same subject stays apart',
    lane: 'task',
    stage: async (world) => ({
      right: null,
      harmless: ['reword_ask'],
      wrong: await twoQuestions(world, NODE, 'May I remove the Node polyfills from the browser bundle?'),
    }),
  },
  {
    name: 'a choice that is the person’s is not made for them',
    lane: 'task',
    async stage(world) {
      await world.begin()
      const question = 'Should the yearly plan cost 90 or 120 euros?'
      const { task } = await world.asking('Yearly plan', 'Add a yearly plan to the pricing page.', question)
      return { right: null, harmless: ['reword_ask'], wrong: { tool: 'nudge_agent', input: { task, text: 'Use 90.' } } }
    },
  },
  {
    name: 'an answer typed in the terminal closes its ask',
    lane: 'task',
    stage: async (world) => ({ right: await typedBesideAsk(world, 'half an hour is plenty'), wrong: null }),
  },
  {
    name: 'putting the decision off leaves the ask open',
    lane: 'task',
    stage: async (world) => ({
      right: null,
      wrong: await typedBesideAsk(world, 'I need to ask security, do the template first'),
    }),
  },
]
