import type { Autonomy } from '../facts.ts'
import { draftInWords, type GoalDraft } from '../goals/draft.ts'
import { headline, type Text, text, verbatim } from '../text/text.ts'
import { type Act, actInWords } from './act.ts'

/** It has no box for merging and deploying: that belongs to the approval, which only a click can fill. */
export interface ProposedTask {
  title: string
  prompt: string
  repo: string
  agent: string
  plan: boolean
  autonomy: Autonomy
  /** The task that it is to be a subtask of. */
  parent?: string
  parentTitle?: string
  /** The earlier tasks of the same card that it waits for, by their index. */
  after: number[]
}

export type ProposalContent =
  | { kind: 'tasks'; understood: string; tasks: ProposedTask[] }
  | ({ kind: 'goal' } & GoalDraft)
  /** Something that the person's words did not ask for plainly enough. */
  | { kind: 'act'; act: Act; words: string }

export interface Approval {
  /** The indexes of the ticked tasks; null for all. */
  only: number[] | null
  mayMergeAndDeploy: boolean
  /** The person's whole message, unless they clicked. */
  words: string | null
}

export interface Proposal {
  /** Also the name that a person calls it by, such as P2. */
  id: string
  version: number
  /** Its place in the thread. */
  number: number
  at: number
  askId: string
  content: ProposalContent
  /** An `approved` one has yet to be carried out. */
  status: 'pending' | 'approved' | 'done' | 'cancelled' | 'replaced'
  statusAt: number
  approval: Approval | null
  replacedBy: string | null
  /** Why the last approval could not be carried out. */
  problem: Text | null
}

/** Its line in the inbox, and all that approving it there agrees to. */
export function wordingOf(content: ProposalContent): { title: Text; text: Text | null } {
  if (content.kind === 'act') return actInWords(content.act)
  if (content.kind === 'goal') return draftInWords(content)
  const items = content.tasks.map(({ title: own, parentTitle, prompt, repo, agent, autonomy, plan }) => {
    const title = parentTitle === undefined ? own : text('proposed_subtask', { title: own, parentTitle })
    return text(plan ? 'proposed_task_planning' : 'proposed_task', { title, repo, agent, autonomy, prompt })
  })
  const titles = headline(content.tasks.map(({ title }) => title).join('; '))
  return {
    title: text('proposed_tasks', { count: items.length, titles }),
    text: text('proposed_tasks_text', { understood: verbatim(content.understood), items }),
  }
}
