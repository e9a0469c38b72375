import * as z from 'zod'
import { asData } from '../../manager/data.ts'
import { isPlainOrder } from '../../rules/consent/index.ts'
import { Refusal } from '../../rules/refusal.ts'
import { type Text, text, verbatim } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import { CLAIMED_TRIGGERS, type ClaimedTrigger } from '../../rules/waves/queue.ts'
import { withdrawTicket } from '../../rules/waves/tickets.ts'
import { inTurn, quote, quotedMessage } from '../chat/turn.ts'
import { decide } from '../decide.ts'
import { passGate } from '../manager/gate.ts'
import { type ManagerCall, type ManagerTool, managerTool } from '../manager/tool.ts'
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

const lanes = ['chat', 'task', 'patrol', 'goal'] as const

function waveLines({ id, trigger, verdicts, stoppedBecause }: WaveView): string[] {
  const steps = verdicts.map((step) => `- ${step.verdict}: ${step.kind} ${step.id} in ${step.repo} ${step.subject}`)
  return [`${id} (${trigger})`, ...steps, ...(stoppedBecause ? [`Stopped: ${stoppedBecause}`] : [])]
}

/** The person's message, if it plainly declares what the manager claims. */
async function declaration(
  call: ManagerCall,
  trigger: ClaimedTrigger,
  quoted: string | undefined,
): Promise<Text | null> {
  const { turn } = call
  if (turn.lane !== 'chat' || trigger === 'needed' || quoted === undefined) return null
  const { text: said } = await quotedMessage({ ...call, turn }, quoted)
  return isPlainOrder(said, trigger === 'push' ? 'push' : 'endDay') ? verbatim(said) : null
}

/** A chat turn that has acted is never run again, so what could be done twice is noted first. */
async function noteActing(call: ManagerCall): Promise<void> {
  if (call.turn.lane === 'chat') await inTurn({ ...call, turn: call.turn }, () => undefined)
}

export const waveTools: ManagerTool[] = [
  managerTool({
    name: 'list_tickets',
    summary: 'Read the commit queue of the shared checkouts: its tickets, what waits on them, and the last wave.',
    input: z.strictObject({}),
    lanes,
    readOnly: true,
    async handle({ app }) {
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
      return lines.length > 0 ? asData('the commit queue', lines.join('\n')) : 'The commit queue is empty.'
    },
  }),

  managerTool({
    name: 'withdraw_ticket',
    summary:
      'Take a ticket out of the commit queue, with those that depend on it. Its agent is told, and no file is touched. In the chat, quote the person.',
    input: z.strictObject({ id: z.string(), reason: words.max(2000), quote: quote.optional() }),
    lanes,
    async handle(call, { id, reason, quote: quoted }) {
      const { app, actor, turn } = call
      const { task } = requireTicket(await readQueue(app.store.db), id)
      // On its own initiative, this is an act on the ticket's task like any other.
      const actsOn = turn.lane === 'chat' ? null : task
      if (turn.lane === 'chat') await quotedMessage({ ...call, turn }, quoted ?? '')
      else if (actsOn) await catchUp(app, actsOn.id)
      else throw new Refusal('forbidden', 'ticket_of_person', { id })
      await decide(app, async (transaction) => {
        if (actsOn) await passGate(transaction, call, actsOn.id, () => undefined)
        const why = text('withdrawn_by_manager', { words: reason })
        await applyToQueue(transaction, actor, (change) => withdrawTicket(change, id, why))
      })
      await noteActing(call)
      return `${id} is withdrawn.`
    },
  }),

  managerTool({
    name: 'record_shared_line',
    summary: 'Record lines of a shared file, so that a wave accepts them. They are appended if they are not there yet.',
    input: z.strictObject({ repo: z.string(), path: filePath, text: words, change: changeId.optional() }),
    // A turn on one task has read its agent's words, which must not be able to vouch for that agent's lines.
    lanes: ['chat', 'patrol', 'goal'],
    hostOf: queueHost,
    async handle(call, { repo, change = null, ...input }) {
      const place = await sharedPlace(call.app, repo)
      const path = await sharedFileAt(place, place.root, input.path)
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
    lanes,
    hostOf: queueHost,
    async handle(call, { trigger, quote: quoted }) {
      const said = await declaration(call, trigger, quoted)
      const { waves } = viewWaves(await startWave(call.app, trigger, call.actor, said), inWords)
      await noteActing(call)
      return waves.length > 0
        ? asData('the waves', waves.flatMap(waveLines).join('\n'))
        : 'There was nothing to commit.'
    },
  }),
]
