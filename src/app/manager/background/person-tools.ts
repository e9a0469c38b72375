import * as z from 'zod'
import { announce, type Change, record } from '../../../rules/change.ts'
import { onlyOnce } from '../../../rules/following/limits.ts'
import { askAboutTask, askAboutUnit } from '../../../rules/following/questions.ts'
import { Refusal } from '../../../rules/refusal.ts'
import { text, verbatim } from '../../../rules/text/text.ts'
import { WORKSPACE_ID } from '../../../rules/workspace/workspace.ts'
import { kindOfUnit } from '../../../store/other-units.ts'
import { loadTask } from '../../../store/tasks.ts'
import { decide } from '../../decide.ts'
import type { Transaction } from '../../transaction.ts'
import { applyToUnit, readUnit } from '../../units/changes.ts'
import { unitKindNamed } from '../../units/kinds.ts'
import { actOnTask } from '../gate.ts'
import { BACKGROUND, type ManagerCall, managerTool } from '../tool.ts'
import { id, words } from './inputs.ts'
import { applyToPatrol } from './patrol-unit.ts'
import { joinOnTask } from './task-asks.ts'

const place = id.describe('The id of a task or a goal, or “workspace”.')

async function applyToPlace<Result>(
  transaction: Transaction,
  { actor }: ManagerCall,
  placeId: string,
  rule: (change: Change) => Result,
): Promise<Result> {
  if (placeId === WORKSPACE_ID) return applyToPatrol(transaction, rule, actor)
  const { db } = transaction.writing
  const name = await kindOfUnit(db, placeId)
  const kind = name === null ? null : unitKindNamed(name)
  const unit = kind?.takesQuestions && (await readUnit(db, kind, placeId))
  if (!kind || !unit || !kind.isActive(unit)) throw new Refusal('missing', 'question_no_place', { id: placeId })
  return applyToUnit(transaction, kind, unit, actor, rule)
}

/** Does a deed on a task, a goal or the workspace, once for the turn's occasion. */
async function doOnce<Result>(
  call: ManagerCall,
  placeId: string,
  deed: string,
  rules: { task: Parameters<typeof actOnTask<Result>>[2]; other(change: Change): Result },
): Promise<Result> {
  const { app, turn } = call
  if (await loadTask(app.store.db, placeId)) return actOnTask(call, placeId, rules.task, { once: deed })
  // Each task numbers its own occasions.
  const occasion = `${turn.lane === 'task' ? turn.taskId : turn.lane} ${turn.occasion ?? turn.id}`
  return decide(app, async (transaction) => {
    await applyToPatrol(transaction, ({ unit }) => onlyOnce(unit, occasion, `${deed} ${placeId}`))
    return applyToPlace(transaction, call, placeId, rules.other)
  })
}

export const personTools = [
  managerTool({
    name: 'put_question',
    summary:
      'Put a question in the person’s inbox. On a task, the answer goes to its agent; on a goal or the workspace, it comes to you in a later turn.',
    lanes: BACKGROUND,
    input: z.object({
      on: place,
      question: words(2000).describe('Its first line is the title.'),
      choices: z.array(words(200)).max(6).default([]),
      sameAs: id.optional().describe('Another task’s open ask of the same question, to join instead of asking twice.'),
    }),
    async handle(call, { on, sameAs, ...question }) {
      if (sameAs) {
        await joinOnTask(call, on, sameAs, (change) => askAboutTask(change, question).id)
        return `Joined. The answer to ${sameAs} will reach this task too.`
      }
      const ask = await doOnce(call, on, 'question', {
        task: (change) => askAboutTask(change, question),
        other: (change) => askAboutUnit(change, question),
      })
      return `Asked as ${ask.id}.`
    },
  }),

  managerTool({
    name: 'send_notice',
    summary: 'Tell the person something that needs no answer. Vigie itself announces asks and the end of a task.',
    lanes: BACKGROUND,
    input: z.object({
      about: place,
      kind: z.enum(['progress', 'custom']),
      heading: words(120),
      body: words(2000).optional(),
    }),
    async handle(call, { about, kind, heading, body }) {
      function send(change: Change): void {
        const detail = body === undefined ? null : verbatim(body)
        record(change, text('journal_manager_notice', { heading }), detail)
        announce(change, { kind, heading: text('notice_from_manager', { heading }), body: detail })
      }
      await doOnce(call, about, 'notice', { task: send, other: send })
      return call.app.policy.mutedNotices.includes(kind) ? `Journalled only: ${kind} notices are turned off.` : 'Sent.'
    },
  }),
]
