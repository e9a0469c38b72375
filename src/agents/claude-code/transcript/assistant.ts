import type { Batch } from '../../transcript/batch.ts'
import { type Json, textsOf } from '../../transcript/json.ts'
import type { Memory } from './memory.ts'
import { resetTime } from './reset-time.ts'
import { readToolUse } from './tools.ts'

const MAX_REMEMBERED_MESSAGES = 6
const GOES_ON = ['tool_use', 'pause_turn', 'max_tokens']

export function readAssistant(line: Json, batch: Batch, memory: Memory): void {
  const message = line.get('message')
  if (line.get('isApiErrorMessage').isTrue()) {
    const words = textsOf(message.get('content')).join('\n') || line.get('error').string()
    const resetsAtSeconds = line.get('quotaLimits').get('resetsAt').number()
    batch.failed(words, resetsAtSeconds ? resetsAtSeconds * 1000 : resetTime(words, batch.at))
    return
  }
  if (!message.get('model').is('<synthetic>')) batch.wrote()
  countTokens(message, batch, memory)

  const blocks = message.get('content').items()
  const calls = blocks.filter((block) => block.get('type').is('tool_use'))
  const stopReason = message.get('stop_reason').tag()
  const isThought = blocks.length > 0 && !blocks.some((block) => block.get('type').is('text'))
  // Headless runs and older versions mark the end of a turn with nothing but its last text, often with no stop
  // reason. If the turn goes on after all, the next line opens it again.
  batch.turn(calls.length > 0 || GOES_ON.includes(stopReason) || (isThought && stopReason === ''))
  for (const call of calls) readToolUse(call, batch, memory)
}

/** Each block of a message repeats its usage, which may have grown meanwhile. */
export function countTokens(message: Json, batch: Batch, memory: Memory): void {
  const usage = message.get('usage')
  const count =
    (usage.get('input_tokens').number() ?? 0) +
    (usage.get('cache_creation_input_tokens').number() ?? 0) +
    (usage.get('output_tokens').number() ?? 0)
  const id = message.get('id')
  const counted = memory.usage.findLast((other) => id.is(other.id))
  batch.tokens(count - (counted?.count ?? 0))
  if (counted) counted.count = Math.max(count, counted.count)
  else if (memory.usage.push({ id: id.string(), count }) > MAX_REMEMBERED_MESSAGES) memory.usage.shift()
}
