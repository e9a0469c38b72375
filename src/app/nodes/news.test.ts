import { EventEmitter } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../../test/support/scratch.ts'
import { addPerson, updatePerson } from '../../store/people.ts'
import { openSqlite } from '../../store/sqlite.ts'
import { openStore } from '../../store/store.ts'
import type { App, AppEvents } from '../app.ts'
import { newPerson } from '../people.ts'
import { relayNews } from './relay.ts'
import { followRights } from './rights.ts'

test('a token revoked on another node is told of once, with no broadcast', async () => {
  const store = await openStore(await openSqlite(scratchFolder()))
  onTestFinished(() => store.close())
  const events = new EventEmitter<AppEvents>()
  const told: string[] = []
  events.on('rights', ({ id }) => told.push(id))
  for (const id of ['revoked', 'demoted', 'renamed']) await addPerson(store.db, newPerson(id, id, 'member'))
  const look = await followRights(store.db, events)
  await updatePerson(store.db, 'revoked', { token_epoch: 2 })
  await updatePerson(store.db, 'demoted', { role: 'viewer' })
  await updatePerson(store.db, 'renamed', { name: 'Other' })
  await look()
  await look()
  expect(told).toEqual(['demoted', 'revoked'])
})

test('late news of another node’s turn leaves this node’s reply, and its Stop, in place', async () => {
  const app = { host: 'here', events: new EventEmitter(), replies: new Map() } as App
  const hear = relayNews(app, { broadcast: async () => undefined } as never)
  const fromThere = (news: object) => hear(JSON.stringify({ by: 'there', person: 'owner', ...news }))
  const write = (turn: string | null) =>
    fromThere({ type: 'reply', reply: { turn, from: 0, text: 'Old', activity: null } })
  await write('first')
  expect(app.replies.get('owner')).toMatchObject({ turn: 'first', text: 'Old' })

  const own = { turn: 'second', text: 'New', activity: null, stop: new AbortController() }
  app.replies.set('owner', own)
  await write('first')
  await write(null)
  await fromThere({ type: 'stop', turn: 'first' })
  expect([app.replies.get('owner')?.text, own.stop.signal.aborted]).toEqual(['New', false])
  await fromThere({ type: 'stop', turn: 'second' })
  expect(own.stop.signal.aborted).toBe(true)
})
