import { goalAskEnded, goalConfirmation, goalOffer } from '../../rules/goals/asks.ts'
import type { Goal } from '../../rules/goals/goal.ts'
import { settleGoal } from '../../rules/goals/settle.ts'
import { verbatim } from '../../rules/text/text.ts'
import type { UnitKind } from '../units/kind.ts'

export const goalKind: UnitKind<Goal> = {
  name: 'goal',
  settle: settleGoal,
  isActive: ({ ending }) => ending === null,
  describe: ({ title, repo, owner }) => ({ name: verbatim(title), repo, owner }),
  takesQuestions: true,
  hostOf: ({ host }) => host,
  offer: goalOffer,
  confirmation: goalConfirmation,
  askEnded: goalAskEnded,
  repoRenamed({ unit }, from, to) {
    if (unit.repo === from) unit.repo = to
  },
}
