import { createHmac, timingSafeEqual } from 'node:crypto'
import { listPeople, type Person } from '../store/records.ts'
import type { App } from './app.ts'
import type { RunningTurn } from './manager/running-turn.ts'

export type Caller =
  { kind: 'person'; person: Person } | { kind: 'task'; id: string } | { kind: 'turn'; turn: RunningTurn }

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

export async function callerOf(app: App, token: string): Promise<Caller | null> {
  const claim = token.slice(0, token.lastIndexOf('.'))
  const [given, expected] = [Buffer.from(token), Buffer.from(signed(app, claim))]
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null
  const [kind, id = '', epoch] = claim.split('.')
  if (kind === 'task') return { kind, id }
  if (kind === 'turn') {
    const turn = [...app.turns.values()].find(({ key, ended }) => key === id && !ended.aborted)
    return turn ? { kind, turn } : null
  }
  const person = (await listPeople(app.store.db)).find(
    (known) => known.id === id && String(known.token_epoch) === epoch,
  )
  return person ? { kind: 'person', person } : null
}
