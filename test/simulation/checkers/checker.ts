import type { Ask } from '../../../src/rules/asks/ask.ts'
import type { Message } from '../../../src/rules/messages/message.ts'
import type { Task } from '../../../src/rules/tasks/task.ts'
import type { Work } from '../world/work.ts'
import type { Witness, World } from '../world/world.ts'

/**
 * Holds what Vigie stores and shows against the world's truth. A checker takes only types from the product, and its
 * durations from the manual.
 */
export interface Checker extends Witness {
  /** Each of these is given a row as it was just committed. */
  task?(work: Work, task: Task): void
  message?(work: Work, message: Message): void
  /** `work` is null for an ask of the workspace. */
  ask?(work: Work | null, ask: Ask): void
  /** Called every few minutes. */
  audit?(): Promise<void>
  /** Called once the faults have stopped and everything has had time to arrive. */
  atEnd?(): void
}

export type MakeChecker = (world: World, fail: (work: Work | null, problem: string) => void) => Checker
