import { expect, test } from 'vitest'
import { refusalOf, runningTask } from '../../../test/support/task-world.ts'
import { amendTask } from '../amendments/amendments.ts'
import { changeControl } from '../tasks/control.ts'
import { applyAct } from './on-task.ts'

function followedTask() {
  const world = runningTask({ policy: { manager: 'on' } })
  world.person((change) => changeControl(change, 'manager'))
  const send = (type: 'tell' | 'amend', by: 'person' | 'manager') =>
    refusalOf(() =>
      world[by]((change) => applyAct(change, { type, by, taskId: world.task.id, title: '', words: 'Go' }, 'Tell it')),
    )
  return { world, send }
}

test('once the person types to the agent, the manager’s words are withdrawn and refused, and their own still go', () => {
  const { world, send } = followedTask()
  const waitingFrom = () =>
    world.task.messages.filter(({ status, wakes }) => status === 'waiting' && wakes).map(({ sender }) => sender.kind)
  expect([send('tell', 'manager'), waitingFrom()]).toEqual([null, ['manager']])
  world.type('I will take it from here')
  expect([send('tell', 'manager'), send('amend', 'manager')]).toEqual(['chat_standing_back', 'chat_standing_back'])
  expect([send('tell', 'person'), waitingFrom()]).toEqual([null, ['person']])
})

test('an amendment from the chat supersedes none that is pending', () => {
  const { world, send } = followedTask()
  world.person((change) => amendTask(change, 'Keep the old URL', null))
  expect(send('amend', 'manager')).toBe('amendment_would_supersede')
})
