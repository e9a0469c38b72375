import { expect, test } from 'vitest'
import { queueWorld } from '../../../test/support/queue-world.ts'
import { runningTask } from '../../../test/support/task-world.ts'
import { isOpen } from '../asks/ask.ts'
import { evidenceGathered } from '../certificates/certification.ts'
import type { Evidence } from '../certificates/check.ts'
import { sharedWorkplace } from '../tasks/create.ts'
import { reportFinish } from '../tasks/reports.ts'
import { text } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import type { TicketStub } from './queue.ts'
import { ticketChanged } from './task-tickets.ts'

function sharedTask() {
  const world = runningTask({ workplace: sharedWorkplace('/game', 'main') })
  const queue = queueWorld()
  queue.deposit('game', 'a')
  const ticket = (more: Partial<TicketStub> = {}) =>
    world.server((change) => ticketChanged(change, { ...queue.queue.tickets[0], ...more }))
  function certify(changed: string[] | null) {
    const tickets = changed ? [{ id: 'T-1', subject: 'Write a', tree: 'tree of a', changed }] : []
    const evidence: Evidence = { branch: null, files: [], tickets, verify: { state: 'not_set' }, problem: null }
    world.agent((change) => reportFinish(change, 'Done'))
    world.server((change) => evidenceGathered(change, change.unit.round, evidence, true))
    return world.task.certificate
  }
  const told = () => world.task.messages.map(({ body }) => inWords(body)).join('\n')
  return { world, ticket, certify, told }
}

test('a task is refused with no ticket, or with one that no longer matches its hash', () => {
  const { certify, told } = sharedTask()
  expect(certify(null)?.verified).toBe(false)
  expect(told()).toContain('Deposit a ticket')
  expect(certify(['a'])?.verified).toBe(false)
  expect(told()).toContain('T-1 no longer matches its hash: a changed')
})

test('its certificate is bound to its tickets: their commit leaves it, and another ticket voids it', () => {
  const { world, ticket, certify } = sharedTask()
  ticket()
  expect(certify([])).toMatchObject({ verified: true, commit: null, tickets: [{ id: 'T-1', tree: 'tree of a' }] })
  ticket({ state: 'committed', commit: 'c1' })
  expect(world.task.asks.filter(isOpen)).toMatchObject([{ kind: 'review' }])
  ticket({ id: 'T-2' })
  expect(world.task).toMatchObject({ certificate: null, certifying: true, asks: [] })
})

test('a ticket that a person withdraws reopens its task, and the agent is told', () => {
  const { world, ticket, certify, told } = sharedTask()
  ticket()
  certify([])
  ticket({ state: 'withdrawn', why: text('withdrawn_by_other', { words: 'Too soon.' }) })
  expect(world.task).toMatchObject({ certificate: null, finish: null, asks: [] })
  expect(told()).toContain('Too soon.')
})
