import { type Actor, SERVER } from '../../../rules/actor.ts'
import { offer } from '../../../rules/asks/offers.ts'
import type { Change } from '../../../rules/change.ts'
import {
  firstPatrol,
  PATROL_ID,
  type Patrol,
  settlePatrol,
  workspaceQuestionEnded,
} from '../../../rules/following/patrol.ts'
import { text } from '../../../rules/text/text.ts'
import { loadUnit } from '../../../store/other-units.ts'
import type { Transaction } from '../../transaction.ts'
import { applyToUnit } from '../../units/changes.ts'
import type { UnitKind } from '../../units/kind.ts'

export const patrolKind: UnitKind<Patrol> = {
  name: 'patrol',
  settle: settlePatrol,
  isActive: () => true,
  describe: () => ({ name: text('name_workspace'), repo: null, owner: null }),
  takesQuestions: true,
  offer: () => offer([], 'answer'),
  askEnded: workspaceQuestionEnded,
}

/** The unit is made when it is first needed. */
export async function applyToPatrol<Result>(
  transaction: Transaction,
  rule: (change: Change<Patrol>) => Result,
  actor: Actor = SERVER,
): Promise<Result> {
  const { app, writing } = transaction
  const stored = await loadUnit<Patrol>(writing.db, patrolKind.name, PATROL_ID)
  return applyToUnit(transaction, patrolKind, stored ?? firstPatrol(app.clock.now(), writing.revision), actor, rule)
}
