import type { World } from '../world/world.ts'

/** The world that the modelled modules act on. A thread simulates one at a time. They reach the product only
 * through it, since the product imports them. */
export let world: World

export function enter(next: World): void {
  world = next
}

/** What the remains of a crashed server get from every call that they still make. */
export class Crashed extends Error {}
