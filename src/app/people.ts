import { basename } from 'node:path'
import { record } from '../rules/change.ts'
import { Refusal } from '../rules/refusal.ts'
import { text } from '../rules/text/text.ts'
import type { Db } from '../store/db.ts'
import { addPerson, listPeople, type Person, updatePerson } from '../store/people.ts'
import type { Store } from '../store/store.ts'
import type { App } from './app.ts'
import { decide } from './decide.ts'
import { invitedBy } from './tokens.ts'
import { applyToWorkspace } from './transaction.ts'

/** The person who runs the server. Their token is the one in server.json. */
export const FIRST_OWNER = 'owner'

export function newPerson(id: string, name: string, role: Person['role']): Person {
  return {
    id,
    name,
    role,
    token_epoch: 1,
    status: 'active',
    invited_until: null,
    email: null,
    slack: null,
    language: null,
  }
}

export async function firstOwner(store: Store, env: NodeJS.ProcessEnv): Promise<Person> {
  const find = async (db: Db): Promise<Person | undefined> =>
    (await listPeople(db)).find(({ id }) => id === FIRST_OWNER)
  const known = await find(store.db)
  if (known) return known
  const owner = newPerson(FIRST_OWNER, env.USER ?? basename(env.HOME ?? 'owner'), 'owner')
  // Another node may be starting too.
  return store.write(async ({ db }) => (await find(db)) ?? addPerson(db, owner).then(() => owner))
}

export async function presentPeople(db: Db): Promise<Person[]> {
  return (await listPeople(db)).filter(({ status }) => status !== 'removed')
}

export function isCalled({ name }: Person, other: string): boolean {
  return name.localeCompare(other, 'en', { sensitivity: 'accent' }) === 0
}

/** By id, or else by name. */
export async function personNamed(db: Db, name: string): Promise<Person> {
  const people = await presentPeople(db)
  const person = people.find(({ id }) => id === name) ?? people.find((known) => isCalled(known, name))
  if (!person) throw new Refusal('missing', 'person_not_found', { name })
  return person
}

/** Whether what belongs to `owner` is in this person's inbox. What is left with nobody to answer falls to the owners. */
export async function inboxOf(db: Db, person: Person): Promise<(owner: string | null) => boolean> {
  const able = (await presentPeople(db)).filter(({ role }) => role !== 'viewer').map(({ id }) => id)
  return (owner) => owner === null || owner === person.id || (person.role === 'owner' && !able.includes(owner))
}

/** Uses the invitation up. */
export function acceptInvitation(app: App, code: string): Promise<Person> {
  return decide(app, async (transaction) => {
    const { db } = transaction.writing
    const person = await invitedBy(app, db, code)
    await updatePerson(db, person.id, { status: 'active', invited_until: null })
    await applyToWorkspace(transaction, { kind: 'person', id: person.id }, (change) =>
      record(change, text('journal_person_joined', { name: person.name })),
    )
    return person
  })
}
