import { createHmac, timingSafeEqual } from 'node:crypto'
import { Refusal } from '../rules/refusal.ts'
import type { Db } from '../store/db.ts'
import { listPeople, type Person } from '../store/people.ts'
import type { App } from './app.ts'
import type { RunningTurn } from './manager/running-turn.ts'

export type Caller =
  | { kind: 'person'; person: Person }
  | { kind: 'task'; id: string }
  | { kind: 'node' }
  | { kind: 'turn'; turn: RunningTurn }

/** Tokens are signed rather than stored, so they outlive a restart and appear in no table. */
function signed(app: App, claim: string): string {
  return `${claim}.${createHmac('sha256', app.store.secret).update(claim).digest('base64url')}`
}

export function taskToken(app: App, taskId: string): string {
  return signed(app, `task.${taskId}`)
}

/** Good only while the turn runs. */
export function turnToken(app: App, { key }: RunningTurn): string {
  return signed(app, `turn.${key}`)
}

/** Raising a person's epoch revokes their token. */
export function personToken(app: App, person: Person): string {
  return signed(app, `person.${person.id}.${person.token_epoch}`)
}

/** Gives the calendar and nothing else, since calendar services keep the address. */
export function calendarToken(app: App, person: Person): string {
  return signed(app, `calendar.${person.id}.${person.token_epoch}`)
}

export function invitationCode(app: App, person: Person): string {
  return signed(app, `invitation.${person.id}.${person.invited_until}`)
}

export function nodeToken(app: App): string {
  return signed(app, 'node')
}

function claimOf(app: App, token: string): string[] {
  const claim = token.slice(0, token.lastIndexOf('.'))
  const [given, expected] = [Buffer.from(token), Buffer.from(signed(app, claim))]
  return given.length === expected.length && timingSafeEqual(given, expected) ? claim.split('.') : []
}

export async function holderOf(app: App, token: string, expected: 'person' | 'calendar'): Promise<Person | null> {
  const [kind, id, epoch] = claimOf(app, token)
  if (kind !== expected) return null
  const person = (await listPeople(app.store.db)).find((known) => known.id === id)
  return person?.status === 'active' && String(person.token_epoch) === epoch ? person : null
}

export async function invitedBy(app: App, db: Db, code: string): Promise<Person> {
  const [kind, id, until] = claimOf(app, code)
  const person = kind === 'invitation' ? (await listPeople(db)).find((known) => known.id === id) : undefined
  if (person && String(person.invited_until) === until && Number(until) > app.clock.now()) return person
  throw new Refusal('unauthorized', 'invitation_invalid')
}

export async function callerOf(app: App, token: string): Promise<Caller | null> {
  const [kind, id = ''] = claimOf(app, token)
  if (kind === 'task') return { kind, id }
  if (kind === 'node') return { kind }
  if (kind === 'turn') {
    const turn = [...app.turns.values()].find(({ key, ended }) => key === id && !ended.aborted)
    return turn ? { kind, turn } : null
  }
  const person = await holderOf(app, token, 'person')
  return person ? { kind: 'person', person } : null
}
