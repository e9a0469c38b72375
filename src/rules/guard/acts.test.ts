import { expect, test } from 'vitest'
import { doneTask, MINUTE, queuedTask, refusalOf, runningTask, START } from '../../../test/support/task-world.ts'
import { applyFact } from '../tasks/agent-facts.ts'
import { guardConfigured, resumeTask } from '../tasks/launch.ts'
import { parentChanged, replyTarget } from '../tasks/subtasks.ts'
import { deniedByHook, judgeCall } from './acts.ts'

test('an adopted session is judged only for what it runs once Vigie has launched it', () => {
  const world = queuedTask({ id: 'found', adopted: [] })
  const ran = (ref: string, at: number) =>
    world.server((change) => {
      const policy = { ...change.policy, findActs: (command: string) => [{ act: 'deploy' as const, command }] }
      applyFact({ ...change, policy }, { type: 'command_ran', at, ref, command: './ship.sh' })
    })
  ran('while only read', START)
  expect(world.asks()).toEqual([])

  world.pass(MINUTE)
  world.person(resumeTask)
  world.server((change) => guardConfigured(change, { mode: 'report', own: { merge: [], deploy: [] } }))
  world.boot()
  ran('read late', START)
  expect(world.asks()).toEqual([])

  ran('under Vigie', START + MINUTE)
  ran('under Vigie', START + MINUTE)
  expect(world.openKinds()).toEqual(['deploy'])
})

test('a task is not done while a deploy ask is open, though it came or was reopened after the end', () => {
  const world = doneTask()
  world.see({ type: 'command_ran', at: world.now, ref: 'call', command: 'npm publish' })
  const ask = world.open('deploy')
  const labels = [world.label()]
  for (const step of [world.close, world.reopen, world.close]) {
    step(world.latest(ask))
    labels.push(world.label())
  }
  expect(labels).toEqual(['needs_you', 'done', 'needs_you', 'done'])
})

test('a subtask that ended with its parent is done again once its deployment is settled', () => {
  const child = runningTask({ id: 'child', parent: runningTask().task })
  child.finish()
  child.judge()
  child.server((change) => parentChanged(change, doneTask().task))
  child.see({ type: 'command_ran', at: child.now, ref: 'call', command: 'npm publish' })
  expect(child.label()).toBe('needs_you')
  child.answer(child.open('deploy'), 'acknowledge')
  expect(child.label()).toBe('done')
})

test('a reply on a parent does not pass over a subtask’s held command, and never allows it', () => {
  const parent = runningTask().task
  const child = runningTask({ id: 'child', parent })
  child.server((change) => guardConfigured(change, { mode: 'hold', own: { merge: [], deploy: [] } }))
  child.agent((change) => judgeCall(change, { ref: 'call', line: 'npm publish' }))
  expect(refusalOf(() => replyTarget(parent, [child.task]))).toBe('reply_is_no_approval')
})

test('a call that the hook denied is asked about once, and uses up no leave', () => {
  const world = runningTask()
  const call = (ref: string) => ({ ref, line: 'npm publish' })
  world.server((change) => guardConfigured(change, { mode: 'hold', own: { merge: [], deploy: [] } }))
  world.server((change) => deniedByHook(change, call('first')))
  world.answer(world.open('deploy'), 'deny')
  world.server((change) => deniedByHook(change, call('first')))
  expect(world.openKinds()).toEqual([])

  world.server((change) => deniedByHook(change, call('second')))
  world.answer(world.open('deploy'), 'allow')
  world.server((change) => deniedByHook(change, call('third')))
  expect(world.openKinds()).toEqual([])
  expect(world.task.guard.allowed).toEqual(['npm publish'])
})
