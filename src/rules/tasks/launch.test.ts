import { describe, expect, test } from 'vitest'
import {
  COMMAND_AGENT,
  doneTask,
  MINUTE,
  queuedTask,
  refusalOf,
  runningTask,
  type TaskWorld,
} from '../../../test/support/task-world.ts'
import { text, verbatim } from '../text/text.ts'
import { folderName } from './create.ts'
import { dependencyChanged } from './dependencies.ts'
import { abandonTask } from './ending.ts'
import { launchFailed, processStarting, sessionReady, startStalled, startTask, waitsOnlyForSlot } from './launch.ts'
import { stopSession } from './session.ts'

function starting(world: TaskWorld) {
  world.server(startTask)
  world.server((change) => processStarting(change, 1, 'task-m1'))
  return world
}

function abandoned(id: string) {
  const world = queuedTask({ id, title: 'Schema' })
  world.person(abandonTask)
  return world.task
}

test.each([
  [{ plan: true }, 'agent_cannot_plan'],
  [{ autonomy: 'full' as const }, 'agent_has_no_autonomy'],
  [{ model: 'large' }, 'agent_has_no_model'],
])('an agent is not launched with %o if it cannot honour it', (wish, code) => {
  expect(refusalOf(() => queuedTask({ traits: COMMAND_AGENT, ...wish }))).toBe(code)
})

test.each([
  ['fix: v1.2', 'fix-v1-2-abc'],
  ['Été à Noël', 'ete-a-noel-abc'],
  ['ログイン修正', 'abc'],
  [`${'a'.repeat(31)} b`, `${'a'.repeat(31)}-abc`],
])('the title %s gives the folder %s', (title, folder) => {
  expect(folderName('abc', title)).toBe(folder)
})

describe('a launch that fails', () => {
  test('is a blocked ask with the output, and Retry makes the next attempt', () => {
    const world = queuedTask()
    world.server(startTask)
    world.server((change) => launchFailed(change, 1, verbatim('Setup failed'), 'no such package'))
    expect(world.open('blocked').text).toEqual(verbatim('no such package'))
    world.answer(world.open('blocked'), 'retry')
    expect(world.effects).toContain('launch')
    expect(world.task).toMatchObject({ attempt: 2, session: { phase: 'preparing', run: 2 } })
  })

  test('includes an agent that exits before it is ready, which is not a lost session', () => {
    const world = starting(queuedTask())
    world.exit(1)
    expect([world.why(), world.task.session.closing?.lost]).toEqual([expect.stringContaining('exited before'), false])
  })

  test('leaves the prompt to the next one, even for an agent with no transcript', () => {
    const world = starting(queuedTask({ traits: COMMAND_AGENT }))
    world.server((change) => launchFailed(change, 1, verbatim('tmux failed'), null))
    expect(world.task.messages).toMatchObject([{ purpose: 'prompt', status: 'waiting', send: null }])
    world.answer(world.open('blocked'), 'retry')
    world.boot()
    expect(world.task.messages).toEqual([])
  })

  test('says nothing about the launch after it', () => {
    const world = starting(queuedTask())
    world.exit(1)
    world.answer(world.open('blocked'), 'retry')
    world.server((change) => launchFailed(change, 1, verbatim('Late news'), null))
    expect([world.label(), world.openKinds()]).toEqual(['working', []])
  })
})

describe('a start that stalls', () => {
  test('is a blocked ask after two minutes, which closes when the agent starts', () => {
    const world = starting(queuedTask())
    world.pass(2 * MINUTE - 1)
    expect(world.openKinds()).toEqual([])
    world.pass(1)
    const ask = world.open('blocked')
    expect(world.offer(ask)).toMatchObject({ terminal: true, verbs: ['retry'] })
    world.server(sessionReady)
    expect(world.latest(ask).ending?.why.code).toBe('ended_session_started')
  })

  test('on a dialog is one ask, and the prompt has its full time for proof afterwards', () => {
    const world = starting(queuedTask())
    world.server((change) => startStalled(change, text('ask_startup_dialog', { dialog: 'trust' }), 'Trust?'))
    world.pass(180 * MINUTE)
    expect(world.asks()).toHaveLength(1)
    world.server(sessionReady)
    expect(world.effects).not.toContain('look')
  })

  test('troubles nobody once the task is abandoned', () => {
    const world = starting(queuedTask())
    world.person(abandonTask)
    world.pass(10 * MINUTE)
    world.exit(1)
    expect(world.asks()).toEqual([])
  })
})

test.each([
  ['abandoned', abandonTask],
  ['stopped', stopSession],
])('no process starts for a task that is %s while its worktree is being made', (_, act) => {
  const world = queuedTask()
  world.server(startTask)
  world.person(act)
  expect(world.server((change) => processStarting(change, 1, null))).toBe(false)
})

test('a task starts only once', () => {
  expect(refusalOf(() => runningTask().person(startTask))).toBe('task_not_queued')
})

describe('a dependency', () => {
  test('is named while it is awaited, and met when it is done', () => {
    const world = queuedTask({ dependencies: [runningTask({ id: 'schema', title: 'Schema' }).task] })
    expect([world.why(), waitsOnlyForSlot(world.task)]).toEqual(['Waits for “Schema”', false])
    world.server((change) => dependencyChanged(change, doneTask({ id: 'schema' }).task))
    expect(waitsOnlyForSlot(world.task)).toBe(true)
  })

  test('is met by the task that it was merged into', () => {
    const world = queuedTask({ dependencies: [runningTask({ id: 'schema' }).task] })
    world.server((change) => dependencyChanged(change, { ...doneTask({ id: 'twin' }).task, absorbed: ['schema'] }))
    expect(waitsOnlyForSlot(world.task)).toBe(true)
  })

  test('that is abandoned opens a blocked ask, whose answer waives that one only', () => {
    const world = queuedTask({ dependencies: [abandoned('schema'), runningTask({ id: 'api', title: 'API' }).task] })
    expect(world.why()).toBe('It waits for “Schema”, which was abandoned')
    world.answer(world.open('blocked'), 'start')
    expect(world.why()).toBe('Waits for “API”')
  })

  test('gives way to a person who starts the task at once', () => {
    const world = queuedTask({ dependencies: [abandoned('schema')] })
    world.person(startTask)
    expect([world.label(), world.openKinds()]).toEqual(['working', []])
  })
})
