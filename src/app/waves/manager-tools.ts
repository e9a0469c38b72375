import * as z from 'zod'
import { asData } from '../../manager/data.ts'
import { record } from '../../rules/change.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import { CLAIMED_TRIGGERS } from '../../rules/waves/queue.ts'
import { asksToRecord, asksToWithdraw, declares } from '../../rules/waves/requests.ts'
import { withdrawTicket } from '../../rules/waves/tickets.ts'
import { inTurn, quote, standingWords } from '../chat/turn.ts'
import { decide } from '../decide.ts'
import { passGate } from '../manager/gate.ts'
import { after, textPage } from '../manager/reading/pages.ts'
import { EVERY_LANE, type ManagerCall, type ManagerTool, managerTool } from '../manager/tool.ts'
import { withinMessageLimit, words } from '../operations/operation.ts'
import { changeId, filePath } from '../operations/ticket-tools.ts'
import { catchUp } from '../sensors/transcripts.ts'
import type { WaveView } from '../views/wave-schemas.ts'
import { requireTicket, viewQueue, viewWaves } from '../views/waves.ts'
import { applyToQueue } from './changes.ts'
import { queueHost } from './host.ts'
import { recordLines, sharedFileAt } from './pen.ts'
import { sharedPlace } from './places.ts'
import { readQueue } from './queue.ts'
import { startWave } from './requests.ts'

function waveLines({ id, trigger, verdicts, stoppedBecause }: WaveView): string[] {
  const steps = verdicts.map((step) => `- ${step.verdict}: ${step.kind} ${step.id} in ${step.repo} ${step.subject}`)
  return [`${id} (${trigger})`, ...steps, ...(stoppedBecause ? [`Stopped: ${stoppedBecause}`] : [])]
}

/** The person's whole message of this chat turn, if it stands and passes the test. */
async function wordsThat(
  call: ManagerCall,
  quoted: string | undefined,
  isAsking: (said: string) => boolean,
): Promise<string | null> {
  const { turn } = call
  const said = turn.lane === 'chat' && quoted !== undefined ? await standingWords({ ...call, turn }, quoted) : null
  return said !== null && isAsking(said) ? said : null
}

/** A chat turn that has acted is never run again, so what could be done twice is noted first. */
async function noteActing(call: ManagerCall): Promise<void> {
  if (call.turn.lane === 'chat') await inTurn({ ...call, turn: call.turn }, () => undefined)
}

export const waveTools: ManagerTool[] = [
  managerTool({
    name: 'list_tickets',
    summary: 'Read the commit queue of the shared checkouts: its tickets, what waits on them, and the last wave.',
    input: z.strictObject({ after }),
    lanes: EVERY_LANE,
    readOnly: true,
    async handle({ app }, page) {
      const { tickets, entries, owedPins, waves } = viewQueue(app, await readQueue(app.store.db), inWords)
      const lines = [
        ...tickets.map(({ id, repo, state, subject, taskId, dependsOn, awaitedBy, paths }) => {
          const facts = { task: taskId ?? '', after: dependsOn.join(' '), 'awaited by': awaitedBy.join(' ') }
          const known = Object.entries(facts).flatMap(([name, value]) => (value ? [`${name} ${value}`] : []))
          return [`${id} in ${repo}, ${state}: ${subject}`, ...known, `paths ${paths.slice(0, 5).join(' ')}`].join('; ')
        }),
        ...entries.map(({ repo, path, count }) => `${repo} has ${count} uncommitted entries in ${path}`),
        ...owedPins.map(({ repo, on }) => `${repo} has yet to pin ${on}`),
        ...waves.slice(0, 1).flatMap(waveLines),
      ]
      return lines.length > 0
        ? textPage('the commit queue', lines.join('\n'), page.after)
        : 'The commit queue is empty.'
    },
  }),

  managerTool({
    name: 'withdraw_ticket',
    summary:
      'Take a ticket out of the commit queue, with those that depend on it. Its agent is told, and no file is touched. In the chat, quote the person.',
    input: z.strictObject({ id: z.string(), reason: words.max(2000), quote: quote.optional() }),
    lanes: EVERY_LANE,
    async handle(call, { id, reason, quote: quoted }) {
      const { app, actor, turn } = call
      const queue = await readQueue(app.store.db)
      const ticket = requireTicket(queue, id)
      const said = await wordsThat(call, quoted, (message) => asksToWithdraw(message, ticket, queue.tickets))
      // On its own initiative, this is an act on the ticket's task like any other.
      const actsOn = turn.lane === 'chat' ? null : ticket.task
      if (actsOn) await catchUp(app, actsOn.id)
      else if (!said)
        throw new Refusal('forbidden', turn.lane === 'chat' ? 'consent_not_to_withdraw' : 'ticket_of_person', { id })
      await decide(app, async (transaction) => {
        if (actsOn) await passGate(transaction, call, actsOn.id, () => undefined)
        const why = text('withdrawn_by_manager', { words: reason })
        await applyToQueue(transaction, actor, (change) => {
          if (said) record(change, text('journal_asked_in_chat'), verbatim(said))
          withdrawTicket(change, id, why)
        })
      })
      await noteActing(call)
      return `${id} is withdrawn.`
    },
  }),

  managerTool({
    name: 'record_shared_line',
    summary:
      'Record lines of a shared file, so that a wave accepts them. They are appended if they are not there yet. In the chat, quote the person.',
    input: z.strictObject({
      repo: z.string(),
      path: filePath,
      text: words,
      change: changeId.optional(),
      quote: quote.optional(),
    }),
    // A turn on one task has read its agent's words, which must not be able to vouch for that agent's lines.
    lanes: ['chat', 'patrol', 'goal'],
    hostOf: queueHost,
    async handle(call, { repo, change = null, ...input }) {
      const place = await sharedPlace(call.app, repo)
      const path = await sharedFileAt(place, place.root, input.path)
      const said = await wordsThat(call, input.quote, (message) => asksToRecord(message, path, input.text))
      if (call.turn.lane === 'chat' && !said) throw new Refusal('forbidden', 'consent_not_to_record')
      await noteActing(call)
      await recordLines(call.app, place, { path, text: withinMessageLimit(call.app, input.text), change }, call.actor)
      return 'Recorded.'
    },
  }),

  managerTool({
    name: 'start_wave',
    summary:
      'Commit the queued tickets, and get the report. `needed`: work waits on a frozen path or a pin. `end-of-day` and `push`: a person has just said so, or such a wave stopped and is mended. Urgency is no trigger. It never pushes.',
    input: z.strictObject({ trigger: z.enum(CLAIMED_TRIGGERS), quote: quote.optional() }),
    lanes: EVERY_LANE,
    hostOf: queueHost,
    async handle(call, { trigger, quote: quoted }) {
      const said = await wordsThat(call, quoted, (message) => declares(message, trigger))
      const { waves } = viewWaves(
        await startWave(call.app, trigger, call.actor, said === null ? null : verbatim(said)),
        inWords,
      )
      await noteActing(call)
      return waves.length > 0
        ? asData('the waves', waves.flatMap(waveLines).join('\n'))
        : 'There was nothing to commit.'
    },
  }),
]
