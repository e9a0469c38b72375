import { record } from '../rules/change.ts'
import { Refusal } from '../rules/refusal.ts'
import { type TextCode, text } from '../rules/text/text.ts'
import { removeDevices } from '../store/dispatches.ts'
import { addPerson, type Person, updatePerson } from '../store/people.ts'
import { decide } from './decide.ts'
import type { PersonCall } from './operations/operation.ts'
import { FIRST_OWNER, isCalled, personNamed, presentPeople } from './people.ts'
import { applyToWorkspace } from './transaction.ts'

type Edit = { [Field in keyof Person]?: Person[Field] | undefined }

function requireConsistent(person: Person, everyone: Person[]): void {
  const others = everyone.filter(({ id }) => id !== person.id)
  if (person.id === FIRST_OWNER && (person.role !== 'owner' || person.status !== 'active'))
    throw new Refusal('conflict', 'person_is_founder')
  if (others.some((other) => isCalled(other, person.name)))
    throw new Refusal('conflict', 'person_name_taken', { name: person.name })
  const double = others.find(({ slack }) => slack !== null && slack === person.slack)
  if (double) throw new Refusal('conflict', 'person_slack_taken', { name: double.name })
}

/** `who` is an id or a name, or else somebody new. */
export function changePerson(
  { app, actor }: PersonCall,
  who: string | Person,
  entry: TextCode,
  edit: (person: Person) => Edit,
): Promise<Person> {
  return decide(app, async (transaction) => {
    const { db } = transaction.writing
    const before = typeof who === 'string' ? await personNamed(db, who) : who
    const person: Person = {
      ...before,
      ...Object.fromEntries(Object.entries(edit(before)).filter(([, value]) => value !== undefined)),
    }
    requireConsistent(person, await presentPeople(db))
    await (typeof who === 'string' ? updatePerson(db, person.id, person) : addPerson(db, person))
    const isRevoked = person.token_epoch !== before.token_epoch
    if (isRevoked) await removeDevices(db, person.id)
    if (isRevoked || person.role !== before.role) transaction.afterCommit.push(() => app.events.emit('rights', person))
    await applyToWorkspace(transaction, actor, (change) =>
      record(change, text(entry, { name: person.name, role: text(`role_${person.role}`) })),
    )
    return person
  })
}

export function revoked({ token_epoch: epoch }: Person): Edit {
  return { token_epoch: epoch + 1, invited_until: null }
}

/** An answer in Slack needs no token. */
export function cutOff(person: Person): Edit {
  return { ...revoked(person), slack: null }
}
