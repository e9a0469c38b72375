import { setTimeout } from 'node:timers/promises'
import type { Actor } from '../rules/actor.ts'
import { answerTaskAsk, closeTaskAsk, reopenTaskAsk, takeAnswer } from '../rules/asks/answers.ts'
import { type Ask, type ClosingRule, isOpen } from '../rules/asks/ask.ts'
import { askAsSeen, endByClick, reopenAsk, type Via } from '../rules/asks/lifecycle.ts'
import type { Change, Unit } from '../rules/change.ts'
import { isUnmerged } from '../rules/prs/pr.ts'
import { Refusal } from '../rules/refusal.ts'
import { canResume, resumeTask } from '../rules/tasks/launch.ts'
import type { TaskChange } from '../rules/tasks/task.ts'
import { answerWorkspaceAsk, closeWorkspaceAsk, countReopening, type Workspace } from '../rules/workspace/workspace.ts'
import { type AskWithTask, findAsk } from '../store/ask-queries.ts'
import type { Db } from '../store/db.ts'
import type { App } from './app.ts'
import { decide } from './decide.ts'
import { orRefuse } from './hosting.ts'
import { withinMessageLimit } from './operations/operation.ts'
import { lookAtBranch } from './sensors/branches.ts'
import { catchUp } from './sensors/transcripts.ts'
import { applyToTask, applyToWorkspace, type Transaction, taskIn } from './transaction.ts'
import { applyToUnit, readUnit } from './units/changes.ts'
import type { UnitKind } from './units/kind.ts'
import { unitKindNamed } from './units/kinds.ts'
import { subjectOf } from './views/asks.ts'

const MERGE_WAIT_MS = 20_000

interface Call {
  app: App
  actor: Actor
}

interface AsSeen {
  id: string
  version: number
}

export async function requireAsk(db: Db, id: string): Promise<AskWithTask> {
  const found = await findAsk(db, id)
  if (!found) throw new Refusal('missing', 'ask_not_found', { id })
  return found
}

/** A conversation's asks are its person's alone. */
export function maySee(actor: Actor, item: AskWithTask): boolean {
  const { kind, owner } = subjectOf(item)
  return kind !== 'conversation' || (actor.kind === 'person' && actor.id === owner)
}

export async function requireOwnAsk(db: Db, actor: Actor, id: string): Promise<AskWithTask> {
  const found = await requireAsk(db, id)
  if (!maySee(actor, found)) throw new Refusal('missing', 'ask_not_found', { id })
  return found
}

/** An ask that has ended is no longer in its unit, and has to be brought back for the rule to see it. */
function including<U extends Unit>(unit: U, ask: Ask): U {
  if (!unit.asks.some(({ id }) => id === ask.id)) unit.asks.push(ask)
  return unit
}

async function applyToAsk<Result>(
  transaction: Transaction,
  { actor }: Call,
  id: string,
  rules: {
    task(change: TaskChange): Result
    workspace(change: Change<Workspace>): Result
    other(change: Change, kind: UnitKind): Result
  },
): Promise<Result> {
  const { ask, task, other } = await requireOwnAsk(transaction.writing.db, actor, id)
  if (other) {
    const kind = unitKindNamed(other.kind)
    const unit = including(await readUnit(transaction.writing.db, kind, other.unit.id), ask)
    return applyToUnit(transaction, kind, unit, actor, (change) => rules.other(change, kind))
  }
  if (task) return applyToTask(transaction, including(await taskIn(transaction, task.id), ask), actor, rules.task)
  return applyToWorkspace(transaction, actor, (change) =>
    rules.workspace({ ...change, unit: including(change.unit, ask) }),
  )
}

/** Gives up after a while: the ask then shows the outcome when it comes. */
async function forgeHasAnswered(app: App, { task, other }: AskWithTask): Promise<void> {
  const answered = task ? app.jobs.finished(task.id, 'merge') : app.jobs.finished(other?.unit.id ?? '', 'goal_pr')
  await Promise.race([answered, setTimeout(MERGE_WAIT_MS, undefined, { ref: false })])
}

export async function answerAsk(
  call: Call,
  {
    id,
    version,
    answer: given,
    asText = false,
    via,
  }: AsSeen & { answer?: string | undefined; asText?: boolean; via?: Via },
): Promise<AskWithTask> {
  const { app, actor } = call
  const { ask, task, other = null } = await requireOwnAsk(app.store.db, actor, id)
  const words = given ?? ask.default ?? (isOpen(ask) && ask.version === version ? null : '')
  if (words === null) throw new Refusal('invalid', 'ask_needs_answer')
  // The terminal may have answered, or the branch moved, a moment ago.
  if (task && isOpen(ask)) await (ask.cause.type === 'pr' ? lookAtBranch(app, task.id) : catchUp(app, task.id))

  const answered = { askId: id, version, answer: withinMessageLimit(app, words), asText, via }
  await decide(app, async (transaction) => {
    const toResume = await applyToAsk<string[] | undefined>(transaction, call, id, {
      task: (change) => void answerTaskAsk(change, answered),
      workspace: (change) => answerWorkspaceAsk(change, answered),
      other(change, kind) {
        const taken = takeAnswer(change, (seen) => kind.offer(seen, change.unit), answered)
        return void kind.askEnded(change, taken.ask, taken.verb)
      },
    })
    for (const lostId of toResume ?? []) {
      const lost = await taskIn(transaction, lostId)
      if (canResume(lost)) await applyToTask(transaction, lost, actor, resumeTask)
    }
  })
  if (ask.kind !== 'merge') return requireAsk(app.store.db, id)

  await forgeHasAnswered(app, { ask, task, other })
  const after = await requireAsk(app.store.db, id)
  if (isOpen(after.ask))
    throw after.ask.problem
      ? new Refusal('conflict', 'merge_refused', { why: after.ask.problem })
      : new Refusal('conflict', 'ask_stale')
  return after
}

/** Only the forge's answer makes a PR closed. */
async function closeOnForge(app: App, id: string, version: number): Promise<void> {
  const { ask, task } = await requireAsk(app.store.db, id)
  const pr = task?.prs.find((candidate) => ask.cause.type === 'pr' && candidate.id === ask.cause.pr)
  if (pr?.hosted && isUnmerged(pr) && !task?.ending && isOpen(ask) && ask.version === version)
    await orRefuse(app.hosted.close(pr.hosted))
}

export async function closeAsk(call: Call, { id, version }: AsSeen): Promise<AskWithTask> {
  await closeOnForge(call.app, id, version)
  await decide(call.app, (transaction) =>
    applyToAsk(transaction, call, id, {
      task: (change) => closeTaskAsk(change, id, version),
      workspace: (change) => closeWorkspaceAsk(change, id, version),
      other(change, kind) {
        const ask = askAsSeen(change, id, version)
        endByClick(change, ask, null)
        kind.askEnded(change, ask, null)
      },
    }),
  )
  return requireAsk(call.app.store.db, id)
}

export async function reopenEndedAsk(call: Call, { id, version }: AsSeen): Promise<AskWithTask> {
  const reopen = (change: Change): ClosingRule | null => reopenAsk(change, id, version)
  await decide(call.app, async (transaction) => {
    const rule = await applyToAsk(transaction, call, id, {
      task: (change) => reopenTaskAsk(change, id, version),
      workspace: reopen,
      other: reopen,
    })
    if (rule) await applyToWorkspace(transaction, call.actor, (change) => countReopening(change, rule))
  })
  return requireAsk(call.app.store.db, id)
}
