import { asData } from '../../manager/data.ts'
import { inWords } from '../../rules/text/words.ts'
import { readJournal } from '../../store/journal.ts'
import type { App } from '../app.ts'
import { iso } from '../views/format.ts'
import { prFacts } from './briefing.ts'
import { unfinishedGoals } from './goals.ts'

const GOALS_LISTED = 10
const ENTRIES_EACH = 3

/** The unfinished goals with the end of their work logs, so that the chat knows what happened behind it. */
export async function goalLines(app: App, turnId: string): Promise<string[]> {
  const goals = await unfinishedGoals(app.store.db)
  if (goals.length === 0) return []
  const lines = goals.slice(0, GOALS_LISTED).map(async (goal) => {
    const { items } = await readJournal(app.store.db, [goal.id], { limit: ENTRIES_EACH })
    const log = items.reverse().map(({ at, text }) => `${iso(at)} ${inWords(text)}`)
    const facts = `Goal ${goal.id} is ${goal.progress} and ${goal.execution}. ${prFacts(goal)}`
    return `${facts}\n${asData('goal', [`Title: ${goal.title}`, ...log].join('\n'), 1000)}`
  })
  return [`Unfinished: ${goals.length}. This turn’s operation id is ${turnId}.`, ...(await Promise.all(lines))]
}
