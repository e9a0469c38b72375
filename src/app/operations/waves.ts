import * as z from 'zod'
import { text } from '../../rules/text/text.ts'
import type { Say } from '../../rules/text/words.ts'
import { CLAIMED_TRIGGERS } from '../../rules/waves/queue.ts'
import { withdrawTicket } from '../../rules/waves/tickets.ts'
import type { App } from '../app.ts'
import { listOf } from '../views/schemas.ts'
import { queueView, type TicketView, ticketDetailView, ticketView, wavesView } from '../views/wave-schemas.ts'
import { requireTicket, viewQueue, viewTicket, viewTicketDetail, viewWaves } from '../views/waves.ts'
import { changeQueue } from '../waves/changes.ts'
import { deposit } from '../waves/deposits.ts'
import { queueHost } from '../waves/host.ts'
import { recordLines, sharedFileAt } from '../waves/pen.ts'
import { locate } from '../waves/places.ts'
import { waveAndPush } from '../waves/push.ts'
import { readQueue } from '../waves/queue.ts'
import { startWave } from '../waves/requests.ts'
import { restoreFiles } from '../waves/restore.ts'
import { operation, paging, withinMessageLimit, words } from './operation.ts'
import { changeId, filePath, folderInput, ticketInput } from './ticket-tools.ts'

const repo = z.string().optional().describe('Left out: the one that holds the paths, or the only shared one')

async function currentTicket(app: App, id: string, say: Say): Promise<TicketView> {
  const queue = await readQueue(app.store.db)
  return viewTicket(queue, requireTicket(queue, id), say)
}

export const waveOperations = {
  'GET /api/queue': operation({
    name: 'getQueue',
    summary: 'The commit queue: its tickets, what else waits for a wave, and the latest waves',
    access: 'read',
    input: z.strictObject({}),
    output: queueView,
    handle: async ({ app, say }) => viewQueue(app, await readQueue(app.store.db), say),
  }),

  'GET /api/tickets': operation({
    name: 'listTickets',
    summary: 'List the tickets in the queue, in deposit order',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(ticketView),
    async handle({ app, say }, { limit, after = 0 }) {
      const queue = await readQueue(app.store.db)
      const later = queue.tickets.filter(({ number }) => number > after)
      const items = later.slice(0, limit).map((ticket) => viewTicket(queue, ticket, say))
      return { items, next: later.length > limit ? String(later[limit - 1]?.number) : null }
    },
  }),

  'GET /api/tickets/{id}': operation({
    name: 'getTicket',
    summary: 'Read a ticket, with its diff. One that left the queue long ago is forgotten',
    access: 'read',
    hostOf: queueHost,
    input: z.strictObject({ id: z.string() }),
    output: ticketDetailView,
    handle: async ({ app, say }, { id }) => viewTicketDetail(await readQueue(app.store.db), id, say),
  }),

  'POST /api/tickets': operation({
    name: 'depositTicket',
    summary: 'Deposit a ticket for your own work. It starts nothing',
    access: 'write',
    hostOf: queueHost,
    status: 201,
    input: z.strictObject({ ...ticketInput, repo }),
    output: ticketView,
    async handle({ app, actor, say }, { repo, folder, ...said }) {
      withinMessageLimit(app, said.message)
      const located = await locate(app, { repo, folder }, said.paths[0] ?? '')
      const ticket = await deposit(app, { ...said, ...located, task: null }, { actor })
      return currentTicket(app, ticket?.id ?? '', say)
    },
  }),

  'POST /api/tickets/{id}/withdraw': operation({
    name: 'withdrawTicket',
    summary: 'Take a ticket out of the queue, with those that depend on it. No file is touched',
    access: 'write',
    input: z.strictObject({ id: z.string(), reason: words.max(2000).optional().describe('For its depositor') }),
    output: ticketView,
    async handle({ app, actor, say }, { id, reason = '' }) {
      await changeQueue(
        app,
        (change) => withdrawTicket(change, id, text('withdrawn_by_other', { words: reason })),
        actor,
      )
      return currentTicket(app, id, say)
    },
  }),

  'POST /api/queue/lines': operation({
    name: 'recordLines',
    summary: 'Record lines of a shared file as yours, appending them if they are not there',
    access: 'write',
    hostOf: queueHost,
    input: z.strictObject({
      path: filePath,
      text: words.optional().describe('Left out: every line of the file that nobody has recorded'),
      change: changeId.optional(),
      repo,
      folder: folderInput,
    }),
    output: z.object({ repo: z.string(), path: z.string(), text: z.string() }),
    async handle({ app, actor }, input) {
      const { place, from } = await locate(app, input, input.path)
      const path = await sharedFileAt(place, from, input.path)
      const given = input.text === undefined ? null : withinMessageLimit(app, input.text)
      const recorded = await recordLines(app, place, { path, text: given, change: input.change ?? null }, actor)
      return { repo: place.repo, path, text: recorded }
    },
  }),

  'POST /api/waves': operation({
    name: 'startWave',
    summary: 'Commit the queued tickets, and wait for the report. 409 when the trigger does not hold',
    access: 'write',
    hostOf: queueHost,
    input: z.strictObject({ trigger: z.enum(CLAIMED_TRIGGERS) }),
    output: wavesView,
    handle: async ({ app, actor, say }, { trigger }) => viewWaves(await startWave(app, trigger, actor), say),
  }),

  'POST /api/queue/push': operation({
    name: 'pushShared',
    summary: 'Run a wave, then push the shared checkouts, those that are pinned first',
    access: 'write',
    hostOf: queueHost,
    input: z.strictObject({ repo: z.string().optional().describe('Only this one, and those that it pins') }),
    output: wavesView.extend({
      pushed: z.array(z.object({ repo: z.string(), remote: z.string(), branch: z.string(), commit: z.string() })),
    }),
    async handle({ app, actor, say }, input) {
      const { reports, pushed } = await waveAndPush(app, input.repo, actor)
      return { ...viewWaves(reports, say), pushed }
    },
  }),

  'POST /api/queue/restore': operation({
    name: 'restoreFiles',
    summary: 'Bring files back as they were at a commit: at once, alone, and as a new commit',
    access: 'write',
    hostOf: queueHost,
    input: z.strictObject({
      paths: z.array(filePath).min(1).describe('Files or folders'),
      commit: words.max(300),
      message: words.optional(),
      repo,
      folder: folderInput,
    }),
    output: wavesView,
    async handle({ app, actor, say }, { paths, commit, message, ...whereabouts }) {
      const located = await locate(app, whereabouts, paths[0] ?? '')
      const request = { ...located, paths, commit, message: message && withinMessageLimit(app, message) }
      return viewWaves(await restoreFiles(app, request, actor), say)
    },
  }),
}
