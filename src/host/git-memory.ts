import { isFullHash } from './hashes.ts'
import type { RunResult } from './run.ts'

/** A fetch can deepen a shallow history, so even these answers are not kept for long. */
const KEPT_FOR_MS = 30_000
const MOST_KEPT = 500
const LARGEST_KEPT = 64 * 1024

const kept = new Map<string, { result: RunResult; until: number }>()

/** Every look at a branch asks the same few questions. A commit never changes, but a name may move to another. */
export async function remembering(
  question: string,
  revisions: string[],
  ask: () => Promise<RunResult>,
): Promise<RunResult> {
  if (!revisions.every(isFullHash)) return ask()
  const known = kept.get(question)
  if (known && known.until > performance.now()) return known.result
  const result = await ask()
  kept.delete(question)
  const isAnswer = result.exitCode !== null && result.exitCode <= 1 && !result.stderr
  if (isAnswer && result.stdout.length <= LARGEST_KEPT)
    kept.set(question, { result, until: performance.now() + KEPT_FOR_MS })
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value ?? '')
  return result
}
