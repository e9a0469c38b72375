import type { Batch } from '../../transcript/batch.ts'
import type { Json } from '../../transcript/json.ts'
import type { Memory } from './memory.ts'

export function readTokenCount(event: Json, batch: Batch, memory: Memory): void {
  // Codex builds its next request just after this line. What a running script injects later misses that request.
  for (const id of memory.injected?.splice(0) ?? []) batch.add({ type: 'message_in_view', id })
  const info = event.get('info')
  const total = freshTokens(info.get('total_token_usage'))
  if (total !== null) {
    // A fork starts from its parent's total, and an old version's resume from zero.
    const counted = memory.tokens !== null && total >= memory.tokens ? memory.tokens : null
    batch.tokens(counted === null ? (freshTokens(info.get('last_token_usage')) ?? total) : total - counted)
    memory.tokens = total
  }
  const limits = event.get('rate_limits')
  const windows = [limits.get('primary'), limits.get('secondary')].filter((window) => window.exists())
  if (windows.length > 0) memory.resetsAt = Math.max(...windows.map((window) => resetOf(window, batch.at))) || null
}

function freshTokens(usage: Json): number | null {
  const input = usage.get('input_tokens').number()
  if (input === null) return null
  return input - (usage.get('cached_input_tokens').number() ?? 0) + (usage.get('output_tokens').number() ?? 0)
}

/** Zero unless the window is used up. */
function resetOf(window: Json, at: number): number {
  if ((window.get('used_percent').number() ?? 0) < 100) return 0
  const atSeconds = window.get('resets_at').number()
  if (atSeconds !== null) return atSeconds * 1000
  const inSeconds = window.get('resets_in_seconds').number()
  return inSeconds === null ? (window.get('resets_at').time() ?? 0) : at + inSeconds * 1000
}

export function readFailure(error: Json, batch: Batch, memory: Memory): void {
  const message = error.get('message').string() || error.string()
  const isLimit = error.get('codex_error_info').is('usage_limit_exceeded') || message.includes('usage limit')
  batch.failed(message, isLimit && (memory.resetsAt ?? 0) > batch.at ? memory.resetsAt : null)
}
