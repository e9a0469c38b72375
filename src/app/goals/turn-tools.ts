import * as z from 'zod'
import { amendTask } from '../../rules/amendments/amendments.ts'
import { record } from '../../rules/change.ts'
import { managersWords } from '../../rules/following/words.ts'
import { isNewAct } from '../../rules/goals/events.ts'
import { requireUnderWay } from '../../rules/goals/goal.ts'
import { tellTask } from '../../rules/goals/steering.ts'
import { noteFromTurn } from '../../rules/goals/turns.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { TaskChange } from '../../rules/tasks/task.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import { decide } from '../decide.ts'
import { passGate } from '../manager/gate.ts'
import { managerTool } from '../manager/tool.ts'
import { words } from '../operations/operation.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { attemptTools } from './attempt-tools.ts'
import { claimCompletion, claimInput } from './completing.ts'
import { enqueueTool } from './enqueue-tool.ts'
import { removeTool } from './remove-tool.ts'
import {
  ALREADY,
  type GoalCall,
  ofGoal,
  ofTask,
  onOwnGoal,
  requireOwnGoal,
  taskNamed,
  tasksInReach,
} from './tool-calls.ts'

const instruction = ofTask.extend({ text: words.max(8000) })

/** The same text goes in the work log, in the same commit. */
async function instruct(
  call: GoalCall,
  { goal: id, task: name, text: said }: z.output<typeof instruction>,
  entry: 'goal_log_told' | 'goal_log_amended',
  rule: (change: TaskChange) => void,
): Promise<string> {
  const task = taskNamed(await tasksInReach(call, call.app.store.db, id), name)
  await catchUp(call.app, task.id)
  return decide(call.app, async (transaction) => {
    const isNew = await onOwnGoal(transaction, call, (change) => {
      requireUnderWay(change.unit)
      if (!isNewAct(change, entry, task.id, said)) return false
      record(change, text(entry, { title: task.title }), verbatim(said))
      return true
    })
    if (isNew) await passGate(transaction, call, task.id, rule)
    return isNew ? `It is on its way to task ${task.id}, and in the work log.` : ALREADY
  })
}

export const goalTurnTools = [
  enqueueTool,
  ...attemptTools,
  removeTool,

  managerTool({
    name: 'tell',
    summary: 'Send a running task an instruction.',
    lanes: ['goal'],
    input: instruction,
    handle: (call, input) =>
      instruct(call, input, 'goal_log_told', (change) => tellTask(change, managersWords(input.text))),
  }),

  managerTool({
    name: 'amend',
    summary:
      'Change the instructions of a waiting or running task for good. Its agent reads this before its next action.',
    lanes: ['goal'],
    input: instruction,
    handle: (call, input) =>
      instruct(call, input, 'goal_log_amended', (change) => {
        const pending = change.unit.amendments.filter(({ status }) => status === 'pending')
        if (pending.some(({ by }) => by.kind === 'person')) throw new Refusal('conflict', 'goal_amendment_pending')
        amendTask(change, inWords(managersWords(input.text)), null)
      }),
  }),

  managerTool({
    name: 'write_log',
    summary: 'Write in the goal’s work log what a later turn should know, such as a decision and its reason.',
    lanes: ['goal'],
    input: ofGoal.extend({
      text: words.max(4000),
      patrol: z.boolean().default(false).describe('It only records what a patrol saw'),
    }),
    async handle(call, { goal: id, text: said, patrol }) {
      requireOwnGoal(call, id)
      return decide(call.app, (transaction) =>
        onOwnGoal(transaction, call, (change) => {
          requireUnderWay(change.unit)
          if (!isNewAct(change, 'note', said)) return ALREADY
          noteFromTurn(change, said, patrol)
          return 'Written.'
        }),
      )
    },
  }),

  managerTool({
    name: 'complete',
    summary: 'Say that the goal is reached at a commit of its branch. Vigie then offers the branch for merging.',
    lanes: ['goal'],
    input: ofGoal.extend(claimInput),
    async handle(call, { goal: id, ...claim }) {
      requireOwnGoal(call, id)
      const isNew = await claimCompletion(call.app, id, claim, call.actor)
      return isNew
        ? 'Recorded. Vigie opens the PR; the goal is completed once git shows its work in the target.'
        : ALREADY
    },
  }),
]
