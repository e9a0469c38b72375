import * as z from 'zod'
import { asData } from '../../manager/data.ts'
import type { Goal } from '../../rules/goals/goal.ts'
import { inWords } from '../../rules/text/words.ts'
import { readJournal } from '../../store/journal.ts'
import { listUnits } from '../../store/other-units.ts'
import { after, FOR_READING, PAGE_ITEMS, textPage, withNext } from '../manager/reading/pages.ts'
import { managerTool } from '../manager/tool.ts'
import { iso } from '../views/format.ts'
import { viewGoal } from '../views/goals.ts'
import { describeGoal } from './briefing.ts'
import { diffOfGoal } from './diff.ts'
import { hostOfGoal, readGoal } from './goals.ts'
import { goalKind } from './kind.ts'
import { ofGoal } from './tool-calls.ts'

function paged(lines: string[], next: string | null): string {
  return withNext(lines.join('\n') || 'None.', next)
}

export const goalReadTools = [
  managerTool({
    ...FOR_READING,
    name: 'list_goals',
    summary: 'List the unfinished goals, or those that have ended, newest first.',
    input: z.strictObject({ ended: z.boolean().default(false), after }),
    async handle({ app }, { ended, after }) {
      const { items, next } = await listUnits<Goal>(app.store.db, goalKind.name, {
        active: !ended,
        limit: PAGE_ITEMS,
        after,
      })
      const lines = items.map(async ({ id }) => {
        const { title, why, progress, execution, counts } = await viewGoal(app, id, inWords)
        return `${id}: ${progress}, ${execution}, ${counts.done} of ${counts.total} tasks done\n${asData('goal', `${title}\n${why}`, 600)}`
      })
      return paged(await Promise.all(lines), next)
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_goal',
    summary: 'Read a goal: its terms, its branch and PR, its tasks as git has them, and the end of its work log.',
    input: ofGoal,
    handle: ({ app }, { goal }) => describeGoal(app, goal),
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_work_log',
    summary: 'Read a goal’s work log, newest first.',
    input: ofGoal.extend({ after }),
    async handle({ app }, { goal, after }) {
      const { items, next } = await readJournal(app.store.db, [(await readGoal(app, goal)).id], {
        limit: PAGE_ITEMS,
        after,
      })
      const lines = items.map(({ at, actor, text, evidence }) => {
        const words = [text, evidence].flatMap((part) => (part ? inWords(part) : [])).join('\n')
        return `${iso(at)}, by the ${actor.kind}\n${asData('work log', words, 4000)}`
      })
      return paged(lines, next)
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_goal_diff',
    summary: 'Read what the goal’s branch changes in its target: the list of files, then their patches.',
    input: ofGoal.extend({ path: z.string().optional().describe('Only this file or folder'), after }),
    hostOf: (app, { goal }) => hostOfGoal(app, goal),
    async handle({ app }, { goal: id, path = '', after }) {
      const { head, files: all, omittedFiles } = await diffOfGoal(await readGoal(app, id))
      const files = all.filter((file) => file.path.startsWith(path))
      const whole = [
        ...files.map((file) => `${file.status} ${file.path} +${file.added} -${file.removed}`),
        ...(omittedFiles > 0 ? [`and ${omittedFiles} more files`] : []),
        ...files.map((file) => file.patch ?? `${file.path}: binary, or too large to show`),
      ].join('\n')
      return `The branch is at ${head}.\n${textPage('diff', whole, after)}`
    },
  }),
]
