import { raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import type { PrRemark } from '../prs/hosted.ts'
import { type Text, text } from '../text/text.ts'
import { addEvent } from './events.ts'
import { type Goal, type GoalChange, type GoalPr, unmergedPrOf } from './goal.ts'
import { about } from './topics.ts'

const REMARKS_REMEMBERED = 500
const QUOTED_CHARACTERS = 4000

/** What the remarks depend on. They are read again only when it changes. */
export function remarksVersion({ head, hosted }: GoalPr): string {
  return `${head} ${hosted?.checks === 'failing'} ${hosted?.conflicts === true} ${hosted?.discussion}`
}

export function hasUnreadRemarks(goal: Goal): boolean {
  const pr = unmergedPrOf(goal)
  return pr?.hosted != null && pr.examined !== remarksVersion(pr)
}

function troubleOf(remark: PrRemark, head: string): [id: string, words: Text] {
  if (remark.kind === 'check') {
    const params = { name: remark.name, log: remark.log.slice(-QUOTED_CHARACTERS) }
    return [`check:${remark.name}:${head}`, text('goal_trouble_check', params)]
  }
  const params = { author: remark.author, path: remark.path ?? '-', body: remark.body.slice(0, QUOTED_CHARACTERS) }
  return [`comment:${remark.id}`, text('goal_trouble_comment', params)]
}

/** The PR's troubles go to the manager once each, for a few rounds; after that, to a person. */
export function remarksRead(change: GoalChange, version: string, remarks: PrRemark[]): void {
  const { unit: goal, policy } = change
  const pr = unmergedPrOf(goal)
  if (!pr || goal.ending || remarksVersion(pr) !== version) return
  pr.examined = version
  const troubles = new Map(remarks.map((remark) => troubleOf(remark, pr.head)))
  if (pr.hosted?.conflicts) troubles.set(`conflict:${pr.head}`, text('goal_trouble_conflict', { target: goal.target }))
  for (const id of pr.remarks) troubles.delete(id)
  if (troubles.size === 0) return
  pr.remarks = [...pr.remarks, ...troubles.keys()].slice(-REMARKS_REMEMBERED)
  const data = text('list', { items: [...troubles.values()] })
  record(change, text('goal_log_pr_troubles'), data)
  if (pr.rounds++ < policy.feedbackRounds) addEvent(change, text('goal_event_pr_troubles'), { data })
  else
    raiseAsk(change, {
      kind: 'blocked',
      ref: 'feedback',
      cause: about('feedback'),
      title: text('ask_goal_feedback'),
      text: data,
    })
}
