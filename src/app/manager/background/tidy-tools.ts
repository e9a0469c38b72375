import * as z from 'zod'
import { isOpen } from '../../../rules/asks/ask.ts'
import { closeOnWords } from '../../../rules/following/evidence.ts'
import { rewordAsk, withdrawQuestion } from '../../../rules/following/questions.ts'
import { Refusal } from '../../../rules/refusal.ts'
import { inWords } from '../../../rules/text/words.ts'
import { requireAsk } from '../../answering.ts'
import { requireTidyingWanted } from '../../chat/turn.ts'
import { changeUnit } from '../../decide.ts'
import { unitKindNamed } from '../../units/kinds.ts'
import { subjectOf } from '../../views/asks.ts'
import { actOnTask, requireWithinTurn } from '../gate.ts'
import { EVERY_LANE, managerTool } from '../tool.ts'
import { id, quote, words } from './inputs.ts'
import { lookAgain } from './look-again.ts'
import { personsWordsOn } from './persons-words.ts'
import { askToTidy, joinOnTask } from './task-asks.ts'

export const tidyTools = [
  managerTool({
    name: 'close_ask',
    summary:
      'Close a task’s question or blocker that the person has settled in their own words since it was asked. It sends the agent nothing. For a merge ask, Vigie checks whether it is merged instead.',
    lanes: EVERY_LANE,
    input: z.object({ ask: id, quote: quote.optional() }),
    async handle(call, input) {
      const { app, turn } = call
      const { ask, task } = await askToTidy(call, input.ask)
      requireWithinTurn(call, task.id)
      if (ask.kind === 'merge' && isOpen(ask)) {
        await lookAgain(app, task.id)
        if (!isOpen((await requireAsk(app.store.db, ask.id)).ask)) return 'Vigie checked its PR, and the ask has ended.'
      }
      const written = await personsWordsOn(app, task, turn.lane === 'chat' ? turn.person.id : task.owner)
      const { where } = await actOnTask(
        call,
        task.id,
        (change) => closeOnWords(change, ask.id, input.quote ?? '', written),
        { isReading: true },
      )
      const unheard = where === 'chat' ? ' The agent has not heard those words.' : ''
      return `Closed, with their whole message as the evidence. They can reopen it.${unheard}`
    },
  }),

  managerTool({
    name: 'reword_ask',
    summary:
      'Put a task’s unclear question in one sharper sentence of the same meaning. Its choices stay, and the first wording is shown beneath yours.',
    lanes: EVERY_LANE,
    input: z.object({ ask: id, question: words(200).regex(/^[^\n]*$/) }),
    async handle(call, input) {
      const { task } = await askToTidy(call, input.ask)
      await actOnTask(call, task.id, (change) => rewordAsk(change, input.ask, input.question), {
        once: `reword ${input.ask}`,
      })
      return 'Reworded.'
    },
  }),

  managerTool({
    name: 'join_question',
    summary:
      'Join a task’s question to the same question open on another task. The person sees one, and their answer reaches both.',
    lanes: EVERY_LANE,
    input: z.object({ ask: id, to: id.describe('The ask that stays in the inbox.') }),
    async handle(call, input) {
      const { task } = await askToTidy(call, input.ask)
      await joinOnTask(call, task.id, input.to, () => input.ask)
      return `Joined. The answer to ${input.to} will reach both tasks.`
    },
  }),

  managerTool({
    name: 'withdraw_ask',
    summary: 'Withdraw a question of your own that has lost its point. Leave any that still needs a person.',
    lanes: EVERY_LANE,
    input: z.object({ ask: id, reason: words(1000) }),
    async handle(call, { ask: askId, reason }) {
      const item = await requireAsk(call.app.store.db, askId)
      const { ask, task, other } = item
      if (!isOpen(ask)) return 'It had already ended. Nothing was changed.'
      await requireTidyingWanted(call, `${subjectOf(item).name}\n${inWords(ask.title)}`)
      if (task) await actOnTask(call, task.id, (change) => withdrawQuestion(change, askId, reason))
      else if (!other) throw new Refusal('forbidden', 'withdraw_not_own')
      else
        await changeUnit(
          call.app,
          unitKindNamed(other.kind),
          other.unit.id,
          (change) => withdrawQuestion(change, askId, reason),
          call.actor,
        )
      return 'Withdrawn, with your reason.'
    },
  }),
]
