import * as z from 'zod'
import { LANGUAGES } from '../../rules/text/language.ts'
import type { Person } from '../../store/people.ts'
import type { App } from '../app.ts'
import { publicAddress } from '../notices/letter.ts'
import { FIRST_OWNER } from '../people.ts'
import { calendarToken, personToken } from '../tokens.ts'
import { isoOrNull } from './format.ts'
import { time } from './schemas.ts'

export const role = z.enum(['owner', 'member', 'viewer'])
export const language = z.enum(LANGUAGES).nullable().describe('With null, that of each request’s Accept-Language')

export const personView = z.object({
  id: z.string(),
  name: z.string(),
  role,
  status: z.enum(['invited', 'active', 'removed']),
  runsServer: z.boolean().describe('The first owner, who stays one'),
  invitedUntil: time.nullable(),
  email: z.string().nullable(),
  slack: z.string().nullable().describe('The Slack user who answers in their name'),
})

export const meView = personView.extend({
  language,
  token: z.string(),
  link: z.string().describe('Signs another browser in as you'),
  calendar: z.string().describe('The iCalendar feed of due dates'),
})

export function viewPerson({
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

export function viewMe(app: App, person: Person): z.infer<typeof meView> {
  const [address, token] = [publicAddress(app), personToken(app, person)]
  const calendar = `${address}/api/calendar.ics?key=${calendarToken(app, person)}`
  return { ...viewPerson(person), language: person.language, token, link: `${address}/?token=${token}`, calendar }
}
