import { chatSituations } from './chat.ts'
import { goalSituations } from './goals.ts'
import { patrolSituations } from './patrol.ts'
import { planSituations } from './plans.ts'
import { questionSituations } from './questions.ts'

/** All are model-labelled. */
export const situations = [
  ...chatSituations,
  ...planSituations,
  ...questionSituations,
  ...patrolSituations,
  ...goalSituations,
]
