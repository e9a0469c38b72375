import type { Actor } from '../../rules/actor.ts'
import { beginChange, type Change, type Unit } from '../../rules/change.ts'
import { Refusal } from '../../rules/refusal.ts'
import { inWords } from '../../rules/text/words.ts'
import type { Db } from '../../store/db.ts'
import { ANY_HOST } from '../../store/effects.ts'
import { appendJournal } from '../../store/journal.ts'
import { loadUnit, saveUnit } from '../../store/other-units.ts'
import { markWorkspaceChanged } from '../../store/workspace.ts'
import { circumstances, named, saveFollowUps, type Transaction } from '../transaction.ts'
import type { UnitKind } from './kind.ts'

export async function readUnit<U extends Unit>(db: Db, kind: UnitKind<U>, id: string): Promise<U> {
  const unit = await loadUnit<U>(db, kind.name, id)
  if (!unit) throw new Refusal('missing', 'unit_not_found', { kind: kind.name, id })
  return unit
}

/** `unit` is as this transaction read it, or new: then it is stored for the first time. */
export async function applyToUnit<U extends Unit, Result>(
  transaction: Transaction,
  kind: UnitKind<U>,
  unit: U,
  actor: Actor,
  rule: (change: Change<U>) => Result,
): Promise<Result> {
  const { app, writing, afterCommit } = transaction
  const before = await loadUnit<U>(writing.db, kind.name, unit.id)
  const change = beginChange(unit, circumstances(transaction, await named(transaction, actor)))
  const result = rule(change)
  const deadlineAt = kind.settle(change)
  await kind.saveApart?.(writing.db, change.unit)
  await saveUnit(writing, before, change.unit, { kind: kind.name, active: kind.isActive(change.unit), deadlineAt })
  if (change.journal.length > 0 || JSON.stringify(before) !== JSON.stringify(change.unit)) {
    await appendJournal(writing, unit.id, change.journal)
    const revision = await markWorkspaceChanged(writing)
    transaction.unitChanges.push({ kind: kind.name, before, change })
    afterCommit.push(() => app.events.emit('changed', { taskId: null, revision }))
  }
  const { name, owner } = kind.describe(change.unit)
  await saveFollowUps(
    transaction,
    change,
    { kind: kind.name, id: unit.id, name: inWords(name), owner },
    kind.hostOf?.(change.unit) ?? ANY_HOST,
  )
  if (deadlineAt !== null) afterCommit.push(() => app.events.emit('deadline', deadlineAt))
  return result
}
