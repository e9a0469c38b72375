import { describe, expect, test } from 'vitest'
import {
  certifiedTask,
  DAY,
  dialogs,
  evidence,
  HOUR,
  MINUTE,
  queuedTask,
  refusalOf,
  runningTask,
  START,
} from '../../../test/support/task-world.ts'
import { amendTask } from '../amendments/amendments.ts'
import type { AgentFact } from '../facts.ts'
import { inWords } from '../text/words.ts'
import { ticketChanged } from '../waves/task-tickets.ts'
import { absorbTask, adoptedSessionBack } from './adoption.ts'
import { changeControl } from './control.ts'
import { resumeTask } from './launch.ts'
import { acceptTask } from './person.ts'
import { sessionAbsent, sessionPresent, stopSession } from './session.ts'

const adopted = (...facts: AgentFact[]) => queuedTask({ id: 'found', adopted: facts })
const asking = () => adopted({ type: 'dialog_opened', at: START - MINUTE, dialog: dialogs.question() })

describe('an adopted session', () => {
  test('shows its activity, says that it is only read, and is never asked about for idling', () => {
    const world = adopted({ type: 'wrote', at: START - MINUTE })
    expect([world.label(), world.notices()]).toEqual(['working', ['notice_adopted']])
    world.pass(DAY)
    expect([world.label(), world.asks()]).toEqual(['idle', []])
  })

  test('with an open turn and no known process stops counting as working after half an hour', () => {
    const world = adopted({ type: 'wrote', at: START }, { type: 'turn', at: START, open: true })
    world.pass(29 * MINUTE)
    expect(world.label()).toBe('working')
    world.pass(MINUTE)
    expect(world.label()).toBe('idle')
  })

  test('has its pending question shown, to be answered in its own terminal', () => {
    const world = asking()
    const ask = world.open('question')
    expect(refusalOf(() => world.answer(ask, 'Red'))).toBe('ask_in_terminal')
    world.dialogEnds('question', { answers: ['Blue'] })
    expect(world.latest(ask).ending).toMatchObject({ channel: 'terminal', answer: 'Blue' })
  })

  test('is sent nothing, and never stopped or cleaned up', () => {
    const world = adopted()
    const acts = [
      () => world.tell('Hello'),
      () => world.person(stopSession),
      () => world.person((change) => changeControl(change, 'manager')),
    ]
    expect(acts.map(refusalOf)).toEqual(Array(3).fill('adopted_read_only'))
    world.person(acceptTask)
    world.pass(7 * DAY)
    expect(world.task).toMatchObject({ cleanedUp: false, session: { stopping: false } })
  })

  test('is relaunched only once its own process has gone, and its question can then be answered', () => {
    const world = asking()
    world.server((change) => sessionPresent(change, 42))
    expect(refusalOf(() => world.person(resumeTask))).toBe('adopted_still_running')
    world.server(sessionAbsent)
    world.person(resumeTask)
    world.boot()
    world.answer(world.open('question'), 'Red')
    expect([world.notices(), world.send()]).toEqual([[], 'found-m1'])
  })

  test('that ends is no loss, and may come back without its old question', () => {
    const world = asking()
    world.server(sessionAbsent)
    world.pass(HOUR)
    world.server(sessionAbsent)
    expect([world.label(), world.task.session.closing?.lost]).toEqual(['session_closed', false])
    world.server(adoptedSessionBack)
    world.turn(true)
    expect(world.label()).toBe('working')
    world.person(resumeTask)
    expect(world.openKinds()).toEqual([])
  })
})

describe('two tasks that are one conversation', () => {
  test('keep every ask, with one open where both had the same', () => {
    const [world, twin] = [runningTask(), asking()]
    twin.show(dialogs.plan())
    world.show(dialogs.question())
    world.server((change) => absorbTask(change, twin.task))
    expect(world.asks().map(({ id, status }) => [id, status])).toEqual([
      ['task-a1', 'open'],
      ['found-a1', 'closed'],
      ['found-a2', 'open'],
    ])
    world.dialogEnds('plan')
    expect([world.openKinds(), world.task.absorbed]).toEqual([['question'], ['found']])
  })

  test('keep each PR on its own branch', () => {
    const world = runningTask()
    world.server((change) => absorbTask(change, certifiedTask({ id: 'twin' }).task))
    world.finish()
    world.judge(evidence({ head: 'c7' }))
    expect(world.task.prs).toMatchObject([
      { branch: 'vigie/twin', head: 'c1' },
      { branch: 'vigie/task', head: 'c7' },
    ])
    expect(world.openKinds()).toEqual(['merge', 'merge'])
  })

  test('keep every amendment, and are not certified before the agent has read the other’s', () => {
    const [world, twin] = [runningTask(), runningTask({ id: 'twin' })]
    const { messageId } = world.person((change) => amendTask(change, 'Use tabs', null))
    world.see({ type: 'message_arrived', id: messageId, at: world.now })
    twin.person((change) => amendTask(change, 'Use SQLite', null))
    world.server((change) => absorbTask(change, twin.task))
    expect(world.task.amendments).toMatchObject([
      { number: 1, text: 'Use tabs', status: 'applied' },
      { number: 2, text: 'Use SQLite', status: 'pending' },
    ])
    expect(inWords(world.task.messages.at(-1).body)).toMatch(/^Amendment 2 /)
    world.finish()
    world.judge(evidence())
    const failed = world.task.certificate.checks.filter(({ result }) => result === 'failed')
    expect(failed).toMatchObject([{ name: 'amendments' }])
  })

  test('keep the other’s tickets, unless a certificate already stands', () => {
    const twin = runningTask({ id: 'twin' })
    twin.server((change) => ticketChanged(change, { id: 'T-1', repo: 'app', subject: 'Art', state: 'queued' }))
    const ticketsAfter = (world) => {
      world.server((change) => absorbTask(change, twin.task))
      return world.task.tickets.map(({ id }) => id)
    }
    expect([runningTask(), certifiedTask()].map(ticketsAfter)).toEqual([['T-1'], []])
  })

  test('carry on with a merge that was under way', () => {
    const [world, twin] = [runningTask(), certifiedTask({ id: 'twin' })]
    twin.answer(twin.open('merge'), 'merge')
    world.server((change) => absorbTask(change, twin.task))
    expect(world.effects).toContain('merge')
  })
})
