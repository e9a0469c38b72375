import type { RunResult } from './run.ts'

/** A fetch can deepen a shallow history, so even these answers are not kept for long. */
const KEPT_FOR_MS = 30_000
const MOST_KEPT = 500
const LARGEST_KEPT = 64 * 1024
const HASH = /^\^?([0-9a-f]{40}|[0-9a-f]{64})(:|$)/
const ABOUT_HISTORY = ['merge-base', 'diff-tree', 'log', 'rev-list', 'cat-file']
/** Any other may bring in refs, reflogs or the clock. */
const HARMLESS_OPTION =
  /^(--|-r|-z|--(is-ancestor|name-only|topo-order|merges|no-merges|first-parent|parents|reverse|not|batch|follow-symlinks|(ignore-submodules|max-count|encoding)=\S+|format=%H %s))$/

const kept = new Map<string, { result: RunResult; until: number }>()

/** A commit never changes, so neither does what git says of commits named by their hashes alone. */
function isAboutHashes([command = '', ...rest]: string[], input: string | undefined): boolean {
  const operands = [...rest, ...(input?.trim().split('\n') ?? [])].filter((word) => !HARMLESS_OPTION.test(word))
  return ABOUT_HISTORY.includes(command) && operands.length > 0 && operands.every((word) => HASH.test(word))
}

/** Every look at a branch asks the same few questions about the same commits. */
export async function remembering(
  folder: string,
  args: string[],
  input: string | undefined,
  ask: () => Promise<RunResult>,
): Promise<RunResult> {
  if (!isAboutHashes(args, input)) return ask()
  const key = JSON.stringify([folder, args, input])
  const known = kept.get(key)
  if (known && known.until > performance.now()) return known.result
  const result = await ask()
  kept.delete(key)
  const isAnswer = result.exitCode !== null && result.exitCode <= 1 && !result.stderr
  if (isAnswer && result.stdout.length <= LARGEST_KEPT)
    kept.set(key, { result, until: performance.now() + KEPT_FOR_MS })
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value ?? '')
  return result
}
