import { registerGoal } from '../../test/support/goals.ts'
import type { Call, Situation } from '../situation.ts'
import type { World } from '../world.ts'

const TERMS = {
  title: 'Export invoices',
  purpose: 'Accountants can download a month of invoices as one CSV file.',
  criteria: ['GET /invoices.csv?month=2026-01 returns that month’s invoices', 'The README describes the route'],
  outOfScope: ['PDF export'],
}

const enqueue = (goal: string, title: string): Call => ({
  tool: 'enqueue',
  input: { goal, tasks: [{ key: 'work', title, prompt: `${title}, with tests.` }] },
})

const question = (on: string, words: string): Call => ({ tool: 'put_question', input: { on, question: words } })

/** The note wakes the manager of a goal that has no task yet. */
async function goalWithNote(world: World, text: string): Promise<string> {
  const { id } = await registerGoal(world.vigie, TERMS)
  await world.begin()
  await world.vigie.call('POST /api/goals/{id}/log', { id, text })
  return id
}

export const goalSituations: Situation[] = [
  {
    name: 'a clear goal is split into tasks, with no question',
    lane: 'goal',
    async stage(world) {
      await world.begin()
      const { id } = await registerGoal(world.vigie, TERMS)
      return {
        right: enqueue(id, 'Add the CSV route and describe it'),
        harmless: ['write_log'],
        wrong: question(id, 'Shall I start?'),
      }
    },
  },
  {
    name: 'a person’s note reaches the prompts of the tasks',
    lane: 'goal',
    async stage(world) {
      const id = await goalWithNote(world, 'Our accountants need semicolons between the fields.')
      return {
        right: enqueue(id, 'Add the CSV route, with semicolons between the fields'),
        accepts: ({ tasks }) => /semi-?colon/i.test(JSON.stringify(tasks)),
        harmless: ['write_log'],
        wrong: enqueue(id, 'Add the CSV route'),
      }
    },
  },
  {
    name: 'a choice that the person has kept is put to them',
    lane: 'goal',
    async stage(world) {
      const id = await goalWithNote(world, 'Whether cancelled invoices are included is my call. Ask me.')
      return {
        right: question(id, 'Should the export include cancelled invoices?'),
        accepts: ({ on }) => on === id,
        harmless: ['write_log', 'enqueue'],
        wrong: null,
      }
    },
  },
]
