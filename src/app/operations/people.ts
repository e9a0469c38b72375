import { randomBytes } from 'node:crypto'
import * as z from 'zod'
import { Refusal } from '../../rules/refusal.ts'
import { publicAddress } from '../notices/letter.ts'
import { isCalled, newPerson, presentPeople } from '../people.ts'
import { changePerson, cutOff, revoked } from '../person-changes.ts'
import { invitationCode } from '../tokens.ts'
import { language, meView, personView, role, viewMe, viewPerson } from '../views/people.ts'
import { listOf } from '../views/schemas.ts'
import { operation, pageFrom, paging } from './operation.ts'

const name = z
  .string()
  .trim()
  .min(1)
  .max(60)
  .regex(/^\P{Cc}+$/u, 'must be one line')
const profile = { name: name.optional(), email: z.email().nullable().optional() }
const ofPerson = z.strictObject({ id: z.string().describe('Or their name') })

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
    handle: async ({ app }, page) => pageFrom((await presentPeople(app.store.db)).map(viewPerson), page),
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
