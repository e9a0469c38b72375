export type Actor = { kind: 'person'; id: string } | { kind: 'agent' } | { kind: 'manager' } | { kind: 'server' }

export const SERVER: Actor = { kind: 'server' }
export const AGENT: Actor = { kind: 'agent' }
export const MANAGER: Actor = { kind: 'manager' }
