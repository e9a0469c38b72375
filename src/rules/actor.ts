import { type Text, text, verbatim } from './text/text.ts'

/** A person has a `name` only while the workspace has several people. */
export type Actor =
  { kind: 'person'; id: string; name?: string } | { kind: 'agent' } | { kind: 'manager' } | { kind: 'server' }

export const SERVER: Actor = { kind: 'server' }
export const AGENT: Actor = { kind: 'agent' }
export const MANAGER: Actor = { kind: 'manager' }

/** The words after "by", in the sentence that tells of an act. */
export function who(actor: Actor): Text {
  return actor.kind === 'person' && actor.name ? verbatim(actor.name) : text('actor_you')
}

export function personOf(actor: Actor): string | null {
  return actor.kind === 'person' ? actor.id : null
}
