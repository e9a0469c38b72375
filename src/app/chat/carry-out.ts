import { SERVER } from '../../rules/actor.ts'
import { announce } from '../../rules/change.ts'
import { receiptOf } from '../../rules/chat/act.ts'
import type { Receipt } from '../../rules/chat/entry.ts'
import type { Approval, Proposal, ProposalContent, ProposedTask } from '../../rules/chat/proposal.ts'
import { approvedProposal, carriedOut, notCarriedOut } from '../../rules/chat/proposals.ts'
import type { GoalDraft } from '../../rules/goals/draft.ts'
import { outageOf } from '../../rules/outage.ts'
import { text } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { reasonOf } from '../faults.ts'
import { planGoal } from '../goals/register.ts'
import { planLaunch } from '../launching.ts'
import type { Transaction } from '../transaction.ts'
import { readUnit } from '../units/changes.ts'
import { doAct, lookBeforeActing } from './acts.ts'
import { applyToConversation, changeConversation } from './conversations.ts'
import { conversationKind } from './kind.ts'

type Step = (transaction: Transaction) => Promise<Receipt[]>

async function planTasks(app: App, person: string, tasks: ProposedTask[], approval: Approval): Promise<Step> {
  const { only, mayMergeAndDeploy, words: evidence } = approval
  const ticked = [...tasks.entries()].filter(([index]) => only?.includes(index) ?? true)
  const launches = await Promise.all(
    ticked.map(async ([index, { after, ...task }]) => {
      const request = { ...task, mayMergeAndDeploy, dependsOn: [] }
      return { index, after, task, launch: await planLaunch(app, request, person, { kind: 'person', id: person }) }
    }),
  )
  return async (transaction) => {
    const ids = new Map<number, string>()
    const receipts: Receipt[] = []
    for (const { index, after, task, launch } of launches) {
      const taskId = await launch(
        transaction,
        after.flatMap((earlier) => ids.get(earlier) ?? []),
      )
      ids.set(index, taskId)
      const code = mayMergeAndDeploy ? 'receipt_launched_trusted' : 'receipt_launched'
      receipts.push({ text: text(code, { title: task.title }), taskId, evidence })
    }
    return receipts
  }
}

async function planDraft(app: App, person: string, { terms, choices }: GoalDraft, approval: Approval): Promise<Step> {
  const register = await planGoal(app, { ...terms, ...choices }, { kind: 'person', id: person })
  return async (transaction) => {
    const id = await register(transaction)
    return [
      { text: text('receipt_goal_registered', { id, title: terms.title }), taskId: null, evidence: approval.words },
    ]
  }
}

/** Checks all that can be checked outside the database, and returns the step that does it. */
export async function planProposal(
  app: App,
  person: string,
  content: ProposalContent,
  approval: Approval,
): Promise<Step> {
  if (content.kind === 'tasks') return planTasks(app, person, content.tasks, approval)
  if (content.kind === 'goal') return planDraft(app, person, content, approval)
  const { act, words } = content
  await lookBeforeActing(app, act)
  return async (transaction) => {
    await doAct(transaction, act, person, words)
    return [{ text: receiptOf(act), taskId: 'taskId' in act ? act.taskId : null, evidence: approval.words }]
  }
}

/** What it starts commits with its end and its receipts, so a crash can neither lose it nor start it twice. */
async function carryOutOne(app: App, person: string, { id, content }: Proposal, approval: Approval): Promise<void> {
  try {
    const step = await planProposal(app, person, content, approval)
    await decide(app, async (transaction) => {
      const receipts = await step(transaction)
      await applyToConversation(transaction, person, SERVER, (change) => carriedOut(change, id, receipts))
    })
  } catch (error) {
    if (app.closing.aborted || outageOf(error, app.home)) throw error
    const why = reasonOf(app, 'carrying out a proposal', error)
    await changeConversation(app, person, (change) => {
      notCarriedOut(change, id, why)
      announce(change, { kind: 'blocked', heading: text('proposal_not_carried_out', { id, why }) })
    })
  }
}

export async function carryOut(app: App, id: string): Promise<void> {
  for (;;) {
    const conversation = await readUnit(app.store.db, conversationKind, id)
    const proposal = approvedProposal(conversation)
    if (!proposal?.approval) return
    await carryOutOne(app, conversation.person, proposal, proposal.approval)
  }
}
