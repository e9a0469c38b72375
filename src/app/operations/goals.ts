import * as z from 'zod'
import { addNote } from '../../rules/goals/events.ts'
import { type Goal, type GoalChange, requireUnderWay } from '../../rules/goals/goal.ts'
import { controlGoal } from '../../rules/goals/lifecycle.ts'
import { waitsToBeRun } from '../../rules/goals/status.ts'
import { releaseTask } from '../../rules/goals/steering.ts'
import { readJournal } from '../../store/journal.ts'
import { listUnits } from '../../store/other-units.ts'
import { decide } from '../decide.ts'
import { claimCompletion, claimInput } from '../goals/completing.ts'
import { diffOfGoal } from '../goals/diff.ts'
import { changeGoal, goalIn, goalTasks, hostOfGoal, readGoal } from '../goals/goals.ts'
import { goalKind } from '../goals/kind.ts'
import { planGoal, termsInput } from '../goals/register.ts'
import { applyToTask, taskIn } from '../transaction.ts'
import { diffView } from '../views/completion-schemas.ts'
import { goalDetailView, goalView, mainMergeSchema, workLogEntryView } from '../views/goal-schemas.ts'
import { viewGoal, viewGoalDetail, viewWorkLogEntry } from '../views/goals.ts'
import { autonomySchema, listOf } from '../views/schemas.ts'
import { modelName } from './launch.ts'
import { type Operation, operation, paging, words } from './operation.ts'

const ofGoal = z.strictObject({ id: z.string() })

/** A person's act on one goal, which answers with the goal as it then is. */
function goalAct<Input extends z.ZodObject & z.ZodType<{ id: string }>>(
  name: string,
  summary: string,
  input: Input,
  rule: (change: GoalChange, input: z.output<Input>) => void,
): Operation<Input, typeof goalDetailView> {
  return {
    name,
    summary,
    access: 'write',
    input,
    output: goalDetailView,
    async handle({ app, actor, say }, given) {
      await changeGoal(app, given.id, (change) => rule(change, given), actor)
      return viewGoalDetail(app, given.id, say)
    },
  }
}

export const goalOperations = {
  'POST /api/goals': operation({
    name: 'registerGoal',
    summary: 'Register a goal, which the manager then splits into tasks',
    access: 'write',
    status: 201,
    input: termsInput.extend({
      agent: z.string().optional().describe('The agent of its tasks'),
      model: modelName.optional(),
      autonomy: autonomySchema.optional(),
      autoRun: z.boolean().optional().describe('False: its tasks wait to be run'),
      mainMerge: mainMergeSchema.optional(),
    }),
    output: goalDetailView,
    handle: async ({ app, person, say }, input) =>
      viewGoalDetail(app, await decide(app, await planGoal(app, input, { kind: 'person', id: person.id })), say),
  }),

  'GET /api/goals': operation({
    name: 'listGoals',
    summary: 'List goals, newest first',
    access: 'read',
    input: z.strictObject({ state: z.enum(['unfinished', 'ended']).optional(), ...paging }),
    output: listOf(goalView),
    async handle({ app, say }, { state, ...page }) {
      const active = state && state === 'unfinished'
      const { items, next } = await listUnits<Goal>(app.store.db, goalKind.name, { ...page, active })
      return { items: await Promise.all(items.map(({ id }) => viewGoal(app, id, say))), next }
    },
  }),

  'GET /api/goals/{id}': operation({
    name: 'getGoal',
    summary: 'Read a goal, with its tasks as git has them',
    access: 'read',
    input: ofGoal,
    output: goalDetailView,
    handle: ({ app, say }, { id }) => viewGoalDetail(app, id, say),
  }),

  'GET /api/goals/{id}/log': operation({
    name: 'readWorkLog',
    summary: 'Read a goal’s work log, newest first',
    access: 'read',
    input: ofGoal.extend(paging),
    output: listOf(workLogEntryView),
    async handle({ app, say }, { id, ...page }) {
      const { items, next } = await readJournal(app.store.db, [(await readGoal(app, id)).id], page)
      return { items: items.map((entry) => viewWorkLogEntry(entry, say)), next }
    },
  }),

  'GET /api/goals/{id}/diff': operation({
    name: 'readGoalDiff',
    summary: 'What the goal’s branch changes',
    access: 'read',
    input: ofGoal,
    output: diffView,
    hostOf: (app, { id }) => hostOfGoal(app, id),
    handle: async ({ app }, { id }) => diffOfGoal(await readGoal(app, id)),
  }),

  'POST /api/goals/{id}/run': operation({
    name: 'runGoal',
    summary: 'Let the tasks that wait to be run start. Later ones wait again',
    access: 'write',
    input: ofGoal,
    output: goalDetailView,
    async handle({ app, actor, say }, { id }) {
      await decide(app, async (transaction) => {
        requireUnderWay(await goalIn(transaction.writing.db, id))
        for (const task of (await goalTasks(transaction.writing.db, id)).filter(waitsToBeRun))
          await applyToTask(transaction, await taskIn(transaction, task.id), actor, releaseTask)
      })
      return viewGoalDetail(app, id, say)
    },
  }),

  'POST /api/goals/{id}/complete': operation({
    name: 'completeGoal',
    summary: 'Say, in the manager’s place, that the goal is reached at a commit. Its PR follows',
    access: 'write',
    input: ofGoal.extend(claimInput),
    output: goalDetailView,
    hostOf: (app, { id }) => hostOfGoal(app, id),
    async handle({ app, actor, say }, { id, ...claim }) {
      await claimCompletion(app, id, claim, actor)
      return viewGoalDetail(app, id, say)
    },
  }),

  'POST /api/goals/{id}/log': goalAct(
    'writeInWorkLog',
    'Write in the work log, which wakes the goal’s manager',
    ofGoal.extend({ text: words.max(8000) }),
    (change, { text }) => addNote(change, text, 'person'),
  ),
  'POST /api/goals/{id}/pause': goalAct(
    'pauseGoal',
    'Hold new tasks and events; running tasks go on',
    ofGoal,
    (change) => controlGoal(change, 'pause'),
  ),
  'POST /api/goals/{id}/resume': goalAct('resumeGoal', 'Handle what was held', ofGoal, (change) =>
    controlGoal(change, 'resume'),
  ),
  'POST /api/goals/{id}/abort': goalAct(
    'abortGoal',
    'End a goal for good: waiting tasks are voided, running ones interrupted, and branches kept',
    ofGoal.extend({ reason: words.max(2000) }),
    (change, { reason }) => controlGoal(change, 'abort', reason),
  ),
}
