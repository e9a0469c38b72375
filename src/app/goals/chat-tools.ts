import * as z from 'zod'
import { addReceipt, pendingProposals } from '../../rules/chat/conversation.ts'
import { propose } from '../../rules/chat/proposals.ts'
import { noteAct } from '../../rules/chat/turns.ts'
import { askToConfirm } from '../../rules/goals/asks.ts'
import { addNote } from '../../rules/goals/events.ts'
import { CONTROLS } from '../../rules/goals/lifecycle.ts'
import { mergeAskFor, requireClearTarget, requireNoteAsked } from '../../rules/goals/requests.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import { answerByWords } from '../chat/ask-tools.ts'
import { applyToConversation } from '../chat/conversations.ts'
import { inTurn, quote, quotedMessage } from '../chat/turn.ts'
import { decide } from '../decide.ts'
import { managerTool } from '../manager/tool.ts'
import { words } from '../operations/operation.ts'
import { commitInput } from './completing.ts'
import { applyToGoal, readGoal, unfinishedGoals } from './goals.ts'
import { checkChoices, checkTerms, termsInput } from './register.ts'
import { ofGoal } from './tool-calls.ts'

export const goalChatTools = [
  managerTool({
    name: 'draft_goal',
    summary: 'Show the person the draft of a goal, in place of any earlier draft. Only their approval registers it.',
    lanes: ['chat'],
    input: termsInput.extend({ agent: z.string().optional().describe('Only if the person named one') }),
    async handle(call, given) {
      const { terms } = await checkTerms(call.app, given)
      const choices = await checkChoices(call.app, { agent: given.agent })
      const { id, version } = await inTurn(call, (change) => {
        const earlier = pendingProposals(change.unit).find(({ content }) => content.kind === 'goal')
        return propose(change, { kind: 'goal', terms, choices }, earlier?.id)
      })
      return `Shown as ${id}, version ${version}. Nothing is registered until the person approves it. Do not repeat it.`
    },
  }),

  managerTool({
    name: 'control_goal',
    summary: 'Ask the person to confirm that a goal is paused, resumed or aborted, at their request.',
    lanes: ['chat'],
    input: ofGoal.extend({
      act: z.enum(CONTROLS),
      reason: words.max(2000).optional().describe('Their reason, which an abort needs'),
      quote,
    }),
    async handle(call, { goal: id, act, reason = '', quote: quoted }) {
      const { app, actor, turn } = call
      const message = await quotedMessage(call, quoted)
      const ask = await decide(app, async (transaction) => {
        const goals = await unfinishedGoals(transaction.writing.db)
        await applyToConversation(transaction, turn.person.id, actor, (change) => noteAct(change, turn.id))
        return applyToGoal(
          transaction,
          id,
          (change) => {
            const asked = askToConfirm(change, act, reason)
            requireClearTarget(message, change.unit, goals, act)
            return asked
          },
          actor,
        )
      })
      return `Not done yet: ask ${ask.id}, in their inbox, says what it does and waits for their confirmation.`
    },
  }),

  managerTool({
    name: 'merge_goal',
    summary: 'Merge a goal’s PR, because the person has just told you to.',
    lanes: ['chat'],
    input: ofGoal.extend({
      operation: z.string().describe('This turn’s operation id'),
      pr: z.number().int().nullable().describe('The PR’s number as the goal has it; null on the local forge'),
      commit: commitInput.describe('The PR’s head'),
      quote,
    }),
    async handle(call, { goal: id, operation, pr, commit, quote: quoted }) {
      if (operation !== call.turn.id) throw new Refusal('forbidden', 'goal_other_operation')
      const ask = mergeAskFor(await readGoal(call.app, id), pr, commit)
      await answerByWords(call, { id: ask.id, version: ask.version, verb: 'merge', quote: quoted })
      return 'The merge was asked for. That is not completion, which Vigie checks in git: read the goal before you say more.'
    },
  }),

  managerTool({
    name: 'note_on_goal',
    summary:
      'Write in a goal’s work log what the person has just said about it, for its manager. It is read as your words.',
    lanes: ['chat'],
    input: ofGoal.extend({ text: words.max(4000), quote }),
    async handle(call, { goal: id, text: said, quote: quoted }) {
      const { app, actor, turn } = call
      const message = await quotedMessage(call, quoted)
      await decide(app, async (transaction) => {
        const goals = await unfinishedGoals(transaction.writing.db)
        const title = await applyToGoal(
          transaction,
          id,
          (change) => {
            requireNoteAsked(message, change.unit, goals)
            addNote(change, said, 'chat')
            return change.unit.title
          },
          actor,
        )
        await applyToConversation(transaction, turn.person.id, actor, (change) => {
          noteAct(change, turn.id, `note ${id}`)
          addReceipt(change, { text: text('receipt_goal_note', { title }), taskId: null, evidence: null })
        })
      })
      return 'Written. The goal’s manager reads it at its next turn.'
    },
  }),
]
