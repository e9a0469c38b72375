import * as z from 'zod'
import { approveByWords, respondByWords } from '../../rules/chat/by-words.ts'
import type { ProposalContent, ProposedTask } from '../../rules/chat/proposal.ts'
import { cancelProposal, pendingProposal, propose } from '../../rules/chat/proposals.ts'
import { messageQuoted } from '../../rules/chat/turns.ts'
import { Refusal } from '../../rules/refusal.ts'
import { requireTraits } from '../../rules/tasks/create.ts'
import { requireOpenToSubtasks } from '../../rules/tasks/subtasks.ts'
import { headline } from '../../rules/text/text.ts'
import { adapterOf, defaultAgentName } from '../agents.ts'
import { managerTool } from '../manager/tool.ts'
import { words } from '../operations/operation.ts'
import { readTask } from '../read-task.ts'
import { autonomySchema } from '../views/schemas.ts'
import { planProposal } from './carry-out.ts'
import { requireCarriedOut } from './outcome.ts'
import { type ChatCall, inTurn, quote } from './turn.ts'

const proposedTask = z.strictObject({
  title: words.describe('A few words, which tell it from the other tasks'),
  prompt: words.max(20_000).describe('All that the agent will know: it does not see this conversation'),
  repo: z.string(),
  agent: z.string().optional().describe('Only if the person named one'),
  plan: z.boolean().default(false).describe('The agent has its plan approved before it changes anything'),
  autonomy: autonomySchema.default('default').describe('Raise it only if the person asked'),
  parent: z.string().optional().describe('The id of a task under way, only to add a subtask that it merges back'),
  after: z.array(z.number().int()).default([]).describe('Earlier tasks of this card that must be done first, from 1'),
})

const card = z.strictObject({
  understood: words.max(2000).describe('What they want, in a sentence or two, with any assumption that you made'),
  tasks: z.array(proposedTask).min(1).max(25),
})

const id = z.string().describe('The proposal, such as P2')

/** A card that could not be launched is refused now, while the manager can still mend it. */
async function checkedContent({ app, turn }: ChatCall, given: z.output<typeof card>): Promise<ProposalContent> {
  const defaultAgent = await defaultAgentName(app)
  const tasks: ProposedTask[] = []
  for (const [index, { agent = defaultAgent, title, after, parent: parentId, ...rest }] of given.tasks.entries()) {
    if (after.some((number) => number < 1 || number > index)) throw new Refusal('invalid', 'proposal_bad_order')
    const parent = parentId === undefined ? null : await readTask(app, parentId)
    if (parent) requireOpenToSubtasks(parent)
    const place = parent && { parent: parent.id, parentTitle: parent.title }
    tasks.push({ ...rest, ...place, agent, title: headline(title), after: after.map((number) => number - 1) })
  }
  const content = { kind: 'tasks', understood: given.understood, tasks } as const
  await planProposal(app, turn.person.id, content, { only: null, mayMergeAndDeploy: false, words: null })
  for (const task of tasks) requireTraits({ ...task, model: null }, adapterOf(task.agent).traits)
  return content
}

async function show(call: ChatCall, given: z.output<typeof card>, replaces?: string): Promise<string> {
  const content = await checkedContent(call, given)
  const shown = await inTurn(call, (change) => propose(change, content, replaces))
  return `Shown as ${shown.id}, version ${shown.version}. Nothing starts until the person approves it. Do not repeat it.`
}

export const proposalTools = [
  managerTool({
    name: 'propose_tasks',
    summary: 'Show the person one card of tasks to launch. This is the only way to start work.',
    input: card,
    lanes: ['chat'],
    handle: (call, given) => show(call, given),
  }),
  managerTool({
    name: 'revise_proposal',
    summary: 'Replace a pending proposal with a new one, given whole. It needs an approval of its own.',
    input: card.extend({ id }),
    lanes: ['chat'],
    handle: (call, given) => show(call, given, given.id),
  }),
  managerTool({
    name: 'approve_proposal',
    summary: 'Carry out a whole pending proposal, because the person has just said yes to it.',
    input: z.strictObject({ id, version: z.number().int(), quote }),
    lanes: ['chat'],
    async handle(call, given) {
      const { app, turn } = call
      const approved = await inTurn(call, (change) =>
        approveByWords(change, messageQuoted(change.unit, turn.id, given.quote), given.id, given.version),
      )
      await requireCarriedOut(app, turn.person.id, approved)
      return `${approved.id} is carried out, and the person sees its receipt.`
    },
  }),
  managerTool({
    name: 'cancel_proposal',
    summary: 'Withdraw a pending proposal that the person no longer wants.',
    input: z.strictObject({ id, quote }),
    lanes: ['chat'],
    async handle(call, given) {
      await inTurn(call, (change) => {
        const message = messageQuoted(change.unit, call.turn.id, given.quote)
        cancelProposal(change, pendingProposal(change.unit, given.id), message.text)
      })
      return `${given.id} is cancelled.`
    },
  }),
  managerTool({
    name: 'respond_to_proposal',
    summary:
      'Keep their message as a response to a pending proposal, when it neither approves, changes nor cancels it.',
    input: z.strictObject({ id, quote }),
    lanes: ['chat'],
    async handle(call, given) {
      await inTurn(call, (change) =>
        respondByWords(change, messageQuoted(change.unit, call.turn.id, given.quote), given.id),
      )
      return `Kept with ${given.id}, which is still pending.`
    },
  }),
]
