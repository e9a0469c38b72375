import { conversationKind } from '../chat/kind.ts'
import { goalKind } from '../goals/kind.ts'
import { patrolKind } from '../manager/background/patrol-unit.ts'
import { queueKind } from '../waves/queue.ts'
import type { UnitKind } from './kind.ts'

const KINDS: UnitKind[] = [queueKind, conversationKind, patrolKind, goalKind]

export function unitKindNamed(name: string): UnitKind {
  const kind = KINDS.find((known) => known.name === name)
  if (!kind) throw new Error(`The database holds a unit of the unknown kind ${name}`)
  return kind
}
