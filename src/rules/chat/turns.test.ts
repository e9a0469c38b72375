import { expect, test } from 'vitest'
import { chatWorld } from '../../../test/support/chat-world.ts'
import { HOUR, refusalOf } from '../../../test/support/task-world.ts'
import { text } from '../text/text.ts'
import { noteAct, stopTurn } from './turns.ts'

const FAILED = { result: 'failed', text: '', why: text('turn_over') } as const

test('messages written during a turn are taken next, together', () => {
  const world = chatWorld()
  world.says('one')
  world.write('two')
  world.write('three')
  world.end()
  expect(world.effects).toEqual(['chat_turn'])
  expect(world.begin()?.messages.map((message) => message.text)).toEqual(['two', 'three'])
  world.end()
  expect(world.effects).toEqual([])
})

test('a turn cut by a crash is run again once', () => {
  const world = chatWorld()
  world.says('one')
  expect(world.begin()).toMatchObject({ id: 'chat-owner-t2', messages: [{ text: 'one' }] })
  expect(refusalOf(() => world.apply((change) => noteAct(change, 'chat-owner-t1')))).toBe('turn_over')
  expect(world.begin()).toBeNull()
  expect(world.thread.at(-1)).toMatchObject({ type: 'failure', why: { code: 'chat_cut' } })
})

test('a turn that has acted is never run again, and does a deed once', () => {
  for (const cut of [() => undefined, (world: ReturnType<typeof chatWorld>) => world.end(FAILED)]) {
    const world = chatWorld()
    world.says('one')
    const act = () => refusalOf(() => world.apply((change) => noteAct(change, 'chat-owner-t1', 'tell')))
    expect([act(), act()]).toEqual([null, 'chat_done_already'])
    cut(world)
    expect(world.begin()).toBeNull()
    expect([world.thread.at(-1)?.type, world.unit.waiting]).toEqual(['failure', []])
  }
})

test('after a failure the messages wait for an hour, even those that did not fit', () => {
  const world = chatWorld()
  world.write('one')
  world.write('two')
  expect(world.begin(4)?.messages).toHaveLength(1)
  world.end(FAILED)
  expect([world.effects, world.begin()]).toEqual([[], null])
  world.now += HOUR
  world.apply(() => undefined)
  expect(world.effects).toEqual(['chat_turn'])
  expect(world.begin()?.messages.map((message) => message.text)).toEqual(['one', 'two'])
})

test('a stopped turn can do no more, and keeps what it had written', () => {
  const world = chatWorld()
  world.says('one')
  world.apply(stopTurn)
  expect(refusalOf(() => world.apply((change) => noteAct(change, 'chat-owner-t1')))).toBe('turn_over')
  world.end({ result: 'stopped', text: 'Half a' })
  expect(world.thread.at(-1)).toMatchObject({ type: 'reply', text: 'Half a', stopped: true })
  expect(world.begin()).toBeNull()
})
