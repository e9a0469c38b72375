import * as z from 'zod'
import { namesOf } from '../../../rules/consent/index.ts'
import { allowOnWords } from '../../../rules/following/act-consent.ts'
import { correctToMerged } from '../../../rules/following/corrections.ts'
import { nudgeAgent } from '../../../rules/following/nudges.ts'
import { judgePlan } from '../../../rules/following/plans.ts'
import { otherTaskNames, requireTidyingWanted } from '../../chat/turn.ts'
import { readTask } from '../../read-task.ts'
import { readTaskBranch } from '../../sensors/branches.ts'
import { catchUp } from '../../sensors/transcripts.ts'
import { actOnTask, requireWithinTurn } from '../gate.ts'
import { BACKGROUND, EVERY_LANE, managerTool } from '../tool.ts'
import { id, quote, words } from './inputs.ts'
import { lookAgain } from './look-again.ts'
import { personsWordsOn } from './persons-words.ts'

const VERDICT_RECEIPTS = {
  approve: 'Approved. The agent goes ahead, unless the person answers its dialog first.',
  send_back: 'Sent back with your reason.',
  ask: 'The plan is in the inbox, with your doubt above it.',
}

export const taskTools = [
  managerTool({
    name: 'judge_plan',
    summary: 'Give your verdict on the plan that this turn was given. `ask` leaves it to the person.',
    lanes: ['task'],
    input: z.object({
      verdict: z.enum(['approve', 'send_back', 'ask']),
      reason: words(2000).describe('Why you approve, what the agent must change, or the doubt for the person.'),
    }),
    async handle(call, { verdict, reason }) {
      await actOnTask(call, call.turn.taskId, (change) => judgePlan(change, call.turn.plan, verdict, reason))
      return VERDICT_RECEIPTS[verdict]
    },
  }),

  managerTool({
    name: 'nudge_agent',
    summary: 'Send an agent a short message in your own name. It answers no ask and allows nothing.',
    lanes: BACKGROUND,
    input: z.object({ task: id, text: words(2000) }),
    async handle(call, { task, text }) {
      const message = await actOnTask(call, task, (change) => nudgeAgent(change, text), { once: 'nudge' })
      return `Queued as ${message.id}. It goes when the agent can take it.`
    },
  }),

  managerTool({
    name: 'allow_act',
    summary: 'Record that the person had already allowed this one merge or deployment, so that they are not asked.',
    lanes: ['task'],
    input: z.object({ act: id.describe('As named in this turn’s events.'), quote }),
    async handle(call, input) {
      const { app, turn } = call
      await catchUp(app, turn.taskId)
      const written = await personsWordsOn(app, await readTask(app, turn.taskId))
      const others = await otherTaskNames(app.store.db, turn.taskId)
      await actOnTask(call, turn.taskId, (change) => allowOnWords(change, input.act, input.quote, written, others), {
        isReading: true,
      })
      return 'Allowed, this once. Their whole message is kept as the evidence.'
    },
  }),

  managerTool({
    name: 'correct_task',
    summary:
      'Have Vigie check a task whose state looks wrong. `stale` reads its session, transcript, branch and PRs again. `merged` accepts it if its work is already in the base, though its agent never finished.',
    lanes: EVERY_LANE,
    input: z.object({ task: id, claim: z.enum(['stale', 'merged']) }),
    async handle(call, { task: taskId, claim }) {
      const { app } = call
      requireWithinTurn(call, taskId)
      await lookAgain(app, taskId)
      if (claim === 'merged') {
        const task = await readTask(app, taskId)
        await requireTidyingWanted(call, namesOf(task))
        const branch = await readTaskBranch(task)
        await actOnTask(call, taskId, (change) => correctToMerged(change, branch))
      }
      const { status, asks } = await readTask(app, taskId)
      const open = asks.filter(({ ending }) => !ending).map((ask) => `${ask.id} (${ask.kind})`)
      return `Checked. The task is ${status.label}. Open asks: ${open.join(', ') || 'none'}.`
    },
  }),
]
