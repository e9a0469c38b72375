import { randomBytes } from 'node:crypto'
import * as z from 'zod'
import { record } from '../../rules/change.ts'
import { Refusal } from '../../rules/refusal.ts'
import { LANGUAGES } from '../../rules/text/language.ts'
import { type TextCode, text } from '../../rules/text/text.ts'
import { removeDevices } from '../../store/dispatches.ts'
import { addPerson, type Person, updatePerson } from '../../store/records.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { publicAddress } from '../notices/letter.ts'
import { FIRST_OWNER, isCalled, newPerson, personNamed, presentPeople } from '../people.ts'
import { calendarToken, invitationCode, personToken } from '../tokens.ts'
import { applyToWorkspace } from '../transaction.ts'
import { isoOrNull } from '../views/format.ts'
import { time } from '../views/message-schemas.ts'
import { listOf } from '../views/schemas.ts'
import { operation, type PersonCall, paging } from './operation.ts'

const role = z.enum(['owner', 'member', 'viewer'])
const name = z
  .string()
  .trim()
  .min(1)
  .max(60)
  .regex(/^\P{Cc}+$/u, 'must be one line')
const profile = { name: name.optional(), email: z.email().nullable().optional() }
const ofPerson = z.strictObject({ id: z.string().describe('Or their name') })

const personView = z.object({
  id: z.string(),
  name: z.string(),
  role,
  status: z.enum(['invited', 'active', 'removed']),
  runsServer: z.boolean().describe('The first owner, who stays one'),
  invitedUntil: time.nullable(),
  email: z.string().nullable(),
  slack: z.string().nullable().describe('The Slack user who answers in their name'),
})

const language = z.enum(LANGUAGES).nullable().describe('With null, that of each request’s Accept-Language')

const meView = personView.extend({
  language,
  token: z.string(),
  link: z.string().describe('Signs another browser in as you'),
  calendar: z.string().describe('The iCalendar feed of due dates'),
})

type Edit = { [Field in keyof Person]?: Person[Field] | undefined }

function viewPerson({
  id,
  name,
  role,
  status,
  invited_until: until,
  email,
  slack,
}: Person): z.infer<typeof personView> {
  const invitedUntil = isoOrNull(until === null ? null : Number(until))
  return { id, name, role, status, runsServer: id === FIRST_OWNER, invitedUntil, email, slack }
}

function viewMe(app: App, person: Person): z.infer<typeof meView> {
  const [address, token] = [publicAddress(app), personToken(app, person)]
  const calendar = `${address}/api/calendar.ics?key=${calendarToken(app, person)}`
  return { ...viewPerson(person), language: person.language, token, link: `${address}/?token=${token}`, calendar }
}

function requireConsistent(person: Person, everyone: Person[]): void {
  const others = everyone.filter(({ id }) => id !== person.id)
  if (person.id === FIRST_OWNER && (person.role !== 'owner' || person.status !== 'active'))
    throw new Refusal('conflict', 'person_is_founder')
  if (others.some((other) => isCalled(other, person.name)))
    throw new Refusal('conflict', 'person_name_taken', { name: person.name })
  const double = others.find(({ slack }) => slack !== null && slack === person.slack)
  if (double) throw new Refusal('conflict', 'person_slack_taken', { name: double.name })
}

function changePerson(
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

function revoked({ token_epoch: epoch }: Person): Edit {
  return { token_epoch: epoch + 1, invited_until: null }
}

/** An answer in Slack needs no token. */
function cutOff(person: Person): Edit {
  return { ...revoked(person), slack: null }
}

export const peopleOperations = {
  'GET /api/me': operation({
    name: 'getMe',
    summary: 'Your profile, your token, and your links',
    access: 'own',
    input: z.strictObject({}),
    output: meView,
    handle: async ({ app, person }) => viewMe(app, person),
  }),

  'POST /api/me': operation({
    name: 'changeMe',
    summary: 'Change your name, e-mail address or language',
    access: 'own',
    input: z.strictObject({ ...profile, language: language.optional() }),
    output: meView,
    handle: async (call, edit) =>
      viewMe(call.app, await changePerson(call, call.person.id, 'journal_person_changed', () => edit)),
  }),

  'POST /api/me/token': operation({
    name: 'renewMyToken',
    summary: 'Replace your token, which signs out every browser and device',
    access: 'own',
    input: z.strictObject({}),
    output: meView,
    handle: async (call) =>
      viewMe(call.app, await changePerson(call, call.person.id, 'journal_person_revoked', revoked)),
  }),

  'GET /api/people': operation({
    name: 'listPeople',
    summary: 'List the people of the workspace',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(personView),
    async handle({ app }, { limit, after = 0 }) {
      const [people, end] = [await presentPeople(app.store.db), after + limit]
      return { items: people.slice(after, end).map(viewPerson), next: end < people.length ? String(end) : null }
    },
  }),

  'POST /api/invitations': operation({
    name: 'invite',
    summary: 'Make a link that lets one person in, once. A known name gets a new link, and keeps their role',
    access: 'owner',
    status: 201,
    input: z.strictObject({ name, role: role.optional().describe('`member` for somebody new') }),
    output: personView.extend({ link: z.string() }),
    async handle(call, { name, role }) {
      const { app } = call
      const known = (await presentPeople(app.store.db)).find((person) => isCalled(person, name))
      if (known?.status === 'active' && role && role !== known.role)
        throw new Refusal('conflict', 'person_name_taken', { name })
      const who = known?.id ?? {
        ...newPerson(`p${randomBytes(5).toString('hex')}`, name, 'member'),
        status: 'invited' as const,
      }
      const until = app.clock.now() + app.settings.timings.inviteForMs
      const person = await changePerson(call, who, 'journal_person_invited', () => ({ role, invited_until: until }))
      return { ...viewPerson(person), link: `${publicAddress(app)}/join?code=${invitationCode(app, person)}` }
    },
  }),

  'POST /api/people/{id}': operation({
    name: 'changePerson',
    summary: 'Change somebody’s name, role, e-mail address or Slack user',
    access: 'owner',
    input: ofPerson.extend({
      ...profile,
      role: role.optional(),
      slack: z
        .string()
        .regex(/^[UW][A-Z0-9]{2,30}$/, 'must be a Slack member ID, such as U012AB3CD')
        .nullable()
        .optional(),
    }),
    output: personView,
    handle: async (call, { id, ...edit }) =>
      viewPerson(await changePerson(call, id, 'journal_person_changed', () => edit)),
  }),

  'POST /api/people/{id}/revoke': operation({
    name: 'revokePerson',
    summary: 'Revoke somebody’s token, invitation and Slack user. A new invitation lets them back in',
    access: 'owner',
    input: ofPerson,
    output: personView,
    handle: async (call, { id }) => viewPerson(await changePerson(call, id, 'journal_person_revoked', cutOff)),
  }),

  'DELETE /api/people/{id}': operation({
    name: 'removePerson',
    summary: 'Remove somebody. What their tasks need goes to the owners’ inbox',
    access: 'owner',
    input: ofPerson,
    output: personView,
    async handle(call, { id }) {
      return viewPerson(
        await changePerson(call, id, 'journal_person_removed', (person) => ({
          ...cutOff(person),
          status: 'removed',
        })),
      )
    },
  }),
}
