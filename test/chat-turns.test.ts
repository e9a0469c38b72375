import { expect, test } from 'vitest'
import { card, chatOf, use } from './support/chat.ts'
import { deferred } from './support/deferred.ts'
import { listenToEvents } from './support/http.ts'
import { startManagedVigie } from './support/manager.ts'
import { underMovedClock } from './support/moved-clock.ts'
import { addPerson } from './support/people.ts'
import { HOUR } from './support/task-world.ts'

const NEVER = new Promise(() => undefined)

function textOf(events: Awaited<ReturnType<typeof listenToEvents>>) {
  return events.replies().reduce((text, news) => text.slice(0, news.from) + news.text, '')
}

test('a reply streams to its person alone, can be stopped, and what came meanwhile is taken next', async () => {
  const { vigie, manager } = await startManagedVigie('claude', { config: { chat: { contextSize: '2KiB' } } })
  const chat = chatOf(vigie)
  const [member, viewer] = [await addPerson(vigie, 'member', 'member'), await addPerson(vigie, 'viewer', 'viewer')]
  const [own, others] = [await listenToEvents(vigie), await listenToEvents({ url: vigie.url, token: member.token })]
  const more = deferred()

  void manager.next('chat', [
    use('propose_tasks', card({ Login: 'true' })),
    { stream: ['One, ', more.promise, 'two', NEVER] },
  ])
  await chat.write('The password is swordfish')
  await expect.poll(() => textOf(own)).toBe('One, ')
  expect(own.replies().map(({ activity }) => activity)).toContain('propose_tasks')
  const late = await listenToEvents(vigie)
  more.resolve()
  await expect.poll(() => textOf(late)).toBe('One, two')

  const next = manager.next('chat', [{ say: `Long. ${'x'.repeat(2000)}` }])
  await chat.write('And this')
  await chat.write('And that')
  expect((await vigie.call('POST /api/chat/stop')).waiting).toHaveLength(2)
  expect((await next).prompt.split('# Reply to this')[1]).toMatch(/And this.*And that/s)
  await chat.idle()
  expect(await chat.entries('reply')).toMatchObject([{ text: 'One, two', stopped: true }, { stopped: false }])

  const recall = await chat.turn('What was it?', use('read_chat', { search: 'PASSWORD' }))
  expect(recall.prompt).not.toContain('swordfish')
  expect(recall.prompt).toContain('Proposal P1, version 1, is pending')
  expect(recall.results[0]).toMatch(/^#1 <person.*swordfish/s)
  const { next: after } = await vigie.call('GET /api/chat', { limit: 7 })
  expect(await vigie.call('GET /api/chat', { after: after ?? '' })).toMatchObject({
    items: [{ number: 1 }],
    next: null,
  })

  const [{ id, version }] = (await vigie.call('GET /api/asks')).items
  expect(others.replies()).toEqual([])
  expect((await member.call('GET /api/chat')).items).toEqual([])
  expect((await member.call('GET /api/asks')).items).toEqual([])
  for (const refused of [
    () => member.call('GET /api/asks/{id}', { id }),
    () => member.call('POST /api/asks/{id}/answer', { id, version, answer: 'approve' }),
    () => member.call('POST /api/asks/{id}/close', { id, version }),
  ])
    await expect(refused()).rejects.toMatchObject({ status: 404 })
  for (const refused of [
    () => viewer.call('POST /api/chat/messages', { text: 'Hello' }),
    () => viewer.call('POST /api/chat/proposals/{id}/approve', { id: 'P1', version: 1 }),
  ])
    await expect(refused()).rejects.toMatchObject({ status: 403 })

  await vigie.call('POST /api/manager', { action: 'off' })
  await expect(chat.write('Hello')).rejects.toMatchObject({ code: 'manager_off' })
  await vigie.call('POST /api/repos/{name}/rename', { name: 'app', to: 'shop' })
  await vigie.call('POST /api/workspace/rename', { to: 'Harbour' })
  await expect(vigie.call('POST /api/chat/proposals/{id}/approve', { id: 'P1', version: 1 })).rejects.toMatchObject({
    code: 'ask_stale',
  })
  await vigie.call('POST /api/chat/proposals/{id}/approve', { id: 'P1', version: 2 })
  expect((await vigie.call('GET /api/tasks')).items).toMatchObject([{ title: 'Login', repo: 'shop' }])
})

test('a crash or a failure loses no message, and doubles no act', async () => {
  const { vigie, manager } = await startManagedVigie('codex')
  const chat = chatOf(vigie)
  const [first, second] = [deferred(), deferred()]
  const hang = (reached: typeof first) => () => {
    reached.resolve()
    return { say: 'Never said', until: NEVER }
  }

  void manager.next('chat', [hang(first)])
  void manager.next('chat', [use('propose_tasks', card({ Login: 'true', Docs: 'true' })), hang(second)])
  await chat.write('Two tasks, please')
  await first.promise
  await vigie.kill()
  await vigie.start()
  await second.promise
  await vigie.kill()
  const clock = await underMovedClock(vigie)
  await chat.idle()
  expect(await chat.entries()).toMatchObject([
    { type: 'message' },
    { type: 'proposal' },
    { type: 'failure', text: expect.stringContaining('is not repeated') },
  ])
  expect(manager.turns('chat')).toHaveLength(2)

  for (const _ of [1, 2]) void manager.next('chat', [{ fail: 'billing' }])
  await vigie.call('POST /api/chat/proposals/{id}/respond', { id: 'P1', version: 1, text: 'Is that enough?' })
  await expect.poll(() => chat.entries('failure')).toHaveLength(2)
  await vigie.call('POST /api/chat/retry')
  await expect.poll(() => chat.entries('failure')).toHaveLength(3)
  const notices = (await vigie.call('GET /api/notices')).items
  expect(notices.filter(({ kind }) => kind === 'blocked')).toHaveLength(2)
  const retried = manager.next('chat', [{ say: 'It is.' }])
  clock.skip(HOUR)
  expect((await retried).prompt.split('# Reply to this')[1]).toContain('Is that enough?')
  await chat.idle()

  // With its queue closed, the server stores the approval and gets no further.
  await clock.app().jobs.close()
  await vigie.answer((await vigie.call('GET /api/asks')).items[0], 'approve')
  expect((await vigie.call('GET /api/tasks')).items).toEqual([])
  await clock.restart()
  await expect.poll(() => chat.entries('receipt')).toHaveLength(2)
  await clock.restart()
  await clock.app().jobs.finished('chat-owner', 'carry_out')
  expect((await vigie.call('GET /api/tasks')).items.map(({ title }) => title)).toEqual(['Docs', 'Login'])
})
