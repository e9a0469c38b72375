import type { Checkout } from '../../host/shared/checkout.ts'
import type { CommitQueue, QueueChange } from '../../rules/waves/queue.ts'
import type { Site } from '../../rules/waves/wave.ts'

/** All that the gatekeeper works with. It may be killed between any two calls, or in one. */
export interface Desk {
  read(): Promise<CommitQueue>
  /** Resolves once the change is on disk. */
  change(rule: (change: QueueChange) => void): Promise<void>
  /** The shared checkouts as they are now, with any other that the queue holds work for. */
  sites(queue: CommitQueue): Promise<Site[]>
  /** The caller closes it. */
  open(root: string): Promise<Checkout>
  /** Nobody appends to a shared file meanwhile, and every entry on record has been written. */
  withPen<Result>(work: () => Promise<Result>): Promise<Result>
  /** Once it has aborted, a failure is the stop's doing, and no verdict on anything. */
  stopping: AbortSignal
  warn(error: unknown): void
}
