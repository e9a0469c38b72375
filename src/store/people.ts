import type { Db } from './db.ts'
import type { Tables } from './tables.ts'

export type Person = Tables['people']

export function listPeople(db: Db): Promise<Person[]> {
  return db.selectFrom('people').selectAll().orderBy('name').execute()
}

export async function updatePerson(db: Db, id: string, changes: Partial<Person>): Promise<void> {
  await db.updateTable('people').set(changes).where('id', '=', id).execute()
}

export async function addPerson(db: Db, person: Person): Promise<void> {
  await db.insertInto('people').values(person).execute()
}
