import type { Db } from '../../store/db.ts'
import { listPeople, type Person } from '../../store/people.ts'
import type { App } from '../app.ts'

function rightsOf({ role, token_epoch: epoch }: Person): string {
  return `${role} ${epoch}`
}

/** Returns how to tell of the rights that other nodes have changed. They are read, since a broadcast can be missed. */
export async function followRights(db: Db, events: App['events']): Promise<() => Promise<void>> {
  const known = new Map<string, string>()

  async function look(): Promise<void> {
    for (const person of await listPeople(db)) {
      const before = known.get(person.id)
      known.set(person.id, rightsOf(person))
      if (before !== undefined && before !== rightsOf(person)) events.emit('rights', person)
    }
  }

  events.on('rights', (person) => known.set(person.id, rightsOf(person)))
  await look()
  return look
}
