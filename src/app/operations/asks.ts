import { setTimeout } from 'node:timers/promises'
import * as z from 'zod'
import { answerTaskAsk, closeTaskAsk } from '../../rules/asks/answers.ts'
import { type Ask, isOpen } from '../../rules/asks/ask.ts'
import { reopenAsk } from '../../rules/asks/lifecycle.ts'
import type { Change, Unit } from '../../rules/change.ts'
import { isUnmerged } from '../../rules/prs/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import { canResume, resumeTask } from '../../rules/tasks/launch.ts'
import type { TaskChange } from '../../rules/tasks/task.ts'
import {
  answerWorkspaceAsk,
  closeWorkspaceAsk,
  countReopening,
  type Workspace,
} from '../../rules/workspace/workspace.ts'
import { type AskWithTask, findAsk, listOpenAsks, listSettledAsks } from '../../store/ask-queries.ts'
import type { Db } from '../../store/units.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { orRefuse } from '../hosting.ts'
import { lookAtBranch } from '../sensors/branches.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { applyToTask, applyToWorkspace, type Transaction, taskIn } from '../transaction.ts'
import { mostUrgentFirst, viewAsk, viewInbox } from '../views/asks.ts'
import { type AskView, askView, inboxView, listOf } from '../views/schemas.ts'
import { operation, type PersonCall, paging, withinMessageLimit, words } from './operation.ts'

const SETTLED_SHOWN = 100
const MERGE_WAIT_MS = 20_000

const asSeen = z.strictObject({ id: z.string(), version: z.number().int().describe('The version that the person saw') })

const answerInput = asSeen.extend({
  answer: words.optional().describe('A choice or free text. Left out, the ask’s default'),
  asText: z.boolean().default(false).describe('Take it as free text, even if it reads like `allow`'),
})

async function requireAsk(db: Db, id: string): Promise<AskWithTask> {
  const found = await findAsk(db, id)
  if (!found) throw new Refusal('missing', 'ask_not_found', { id })
  return found
}

async function currentView(app: App, id: string): Promise<AskView> {
  return viewAsk(app, await requireAsk(app.store.db, id))
}

/** An ask that has ended is no longer in its unit, and has to be brought back for the rule to see it. */
function including<U extends Unit>(unit: U, ask: Ask): U {
  if (!unit.asks.some(({ id }) => id === ask.id)) unit.asks.push(ask)
  return unit
}

async function applyToAsk<Result>(
  transaction: Transaction,
  { actor }: PersonCall,
  id: string,
  rules: { task(change: TaskChange): Result; workspace(change: Change<Workspace>): Result },
): Promise<Result> {
  const { ask, task } = await requireAsk(transaction.writing.db, id)
  if (task) return applyToTask(transaction, including(await taskIn(transaction, task.id), ask), actor, rules.task)
  return applyToWorkspace(transaction, actor, (change) =>
    rules.workspace({ ...change, unit: including(change.unit, ask) }),
  )
}

async function answer(
  call: PersonCall,
  { id, version, answer: given, asText }: z.infer<typeof answerInput>,
): Promise<AskView> {
  const { app, actor } = call
  const { ask, task } = await requireAsk(app.store.db, id)
  const words = given ?? ask.default ?? (isOpen(ask) ? null : '')
  if (words === null) throw new Refusal('invalid', 'ask_needs_answer')
  // The terminal may have answered, or the branch moved, a moment ago.
  if (task && isOpen(ask)) await (ask.cause.type === 'pr' ? lookAtBranch(app, task.id) : catchUp(app, task.id))

  const answered = { askId: id, version, answer: withinMessageLimit(app, words), asText }
  await decide(app, async (transaction) => {
    const toResume = await applyToAsk<string[] | undefined>(transaction, call, id, {
      task: (change) => void answerTaskAsk(change, answered),
      workspace: (change) => answerWorkspaceAsk(change, answered),
    })
    for (const lostId of toResume ?? []) {
      const lost = await taskIn(transaction, lostId)
      if (canResume(lost)) await applyToTask(transaction, lost, actor, resumeTask)
    }
  })
  if (!task || ask.cause.type !== 'pr') return currentView(app, id)

  await Promise.race([app.jobs.finished(task.id, 'merge'), setTimeout(MERGE_WAIT_MS, undefined, { ref: false })])
  const after = await requireAsk(app.store.db, id)
  if (isOpen(after.ask))
    throw after.ask.problem
      ? new Refusal('conflict', 'merge_refused', { why: after.ask.problem })
      : new Refusal('conflict', 'ask_stale')
  return viewAsk(app, after)
}

/** Only the forge's answer makes a PR closed. */
async function closeOnForge(app: App, id: string, version: number): Promise<void> {
  const { ask, task } = await requireAsk(app.store.db, id)
  const pr = task?.prs.find((candidate) => ask.cause.type === 'pr' && candidate.id === ask.cause.pr)
  if (pr?.hosted && isUnmerged(pr) && !task?.ending && isOpen(ask) && ask.version === version)
    await orRefuse(app.hosted.close(pr.hosted))
}

export const askOperations = {
  'GET /api/inbox': operation({
    name: 'getInbox',
    summary: 'What needs a person, one line per task',
    access: 'read',
    input: z.strictObject({}),
    output: inboxView,
    async handle({ app }) {
      const settled = await listSettledAsks(app.store.db, app.clock.now() - app.policy.reopenForMs, SETTLED_SHOWN)
      return viewInbox(app, await listOpenAsks(app.store.db), settled)
    },
  }),

  'GET /api/asks': operation({
    name: 'listAsks',
    summary: 'List the open asks, most urgent first',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(askView),
    async handle({ app }, { limit, after = 0 }) {
      const open = mostUrgentFirst(await listOpenAsks(app.store.db))
      const end = after + limit
      return {
        items: open.slice(after, end).map((item) => viewAsk(app, item)),
        next: end < open.length ? String(end) : null,
      }
    },
  }),

  'GET /api/asks/{id}': operation({
    name: 'getAsk',
    summary: 'Read an ask, open or ended',
    access: 'read',
    input: z.strictObject({ id: z.string() }),
    output: askView,
    handle: ({ app }, { id }) => currentView(app, id),
  }),

  'POST /api/asks/{id}/answer': operation({
    name: 'answerAsk',
    summary: 'Answer an ask. 409 when it is stale or already answered, or when a merge is refused',
    access: 'write',
    input: answerInput,
    output: askView,
    handle: answer,
  }),

  'POST /api/asks/{id}/close': operation({
    name: 'closeAsk',
    summary: 'Close an ask without answering. Closing a merge ask closes its PR',
    access: 'write',
    input: asSeen,
    output: askView,
    async handle(call, { id, version }) {
      await closeOnForge(call.app, id, version)
      await decide(call.app, (transaction) =>
        applyToAsk(transaction, call, id, {
          task: (change) => closeTaskAsk(change, id, version),
          workspace: (change) => closeWorkspaceAsk(change, id, version),
        }),
      )
      return currentView(call.app, id)
    },
  }),

  'POST /api/asks/{id}/reopen': operation({
    name: 'reopenAsk',
    summary: 'Reopen an ask that closed in the last day',
    access: 'write',
    input: asSeen,
    output: askView,
    async handle(call, { id, version }) {
      await decide(call.app, async (transaction) => {
        const rule = await applyToAsk(transaction, call, id, {
          task: (change) => reopenAsk(change, id, version),
          workspace: (change) => reopenAsk(change, id, version),
        })
        if (rule) await applyToWorkspace(transaction, call.actor, (change) => countReopening(change, rule))
      })
      return currentView(call.app, id)
    },
  }),
}
