import { markedIds } from '../../marker.ts'
import type { Batch } from '../../transcript/batch.ts'
import { type Json, textsOf } from '../../transcript/json.ts'
import type { Memory, Queued } from './memory.ts'
import { isFromPerson, isSlashCommand, readsAsProgram, wordsOf } from './words.ts'

const MAX_QUEUED = 8
const MAX_QUEUED_LENGTH = 2000
const LINE_FOLLOWS_WITHIN_MS = 60_000
/** Until about 2.1.90, a message taken in mid-turn left no line but those of the queue. */
const VERSION_WITHOUT_ATTACHMENTS = /^(?:1\.|2\.0\.|2\.1\.[1-8]?\d$)/

export function readQueueOperation(line: Json, batch: Batch, memory: Memory): void {
  const texts = textsOf(line.get('content'))
  switch (line.get('operation').tag()) {
    case 'enqueue':
      enqueue(texts, batch, memory)
      break
    case 'dequeue':
      if (batch.at - memory.takenAt > LINE_FOLLOWS_WITHIN_MS) memory.taken = []
      memory.taken = [...memory.taken, ...memory.queue.splice(0, 1)].slice(-MAX_QUEUED)
      memory.takenAt = batch.at
      break
    case 'remove': {
      const removed = takeOut(memory.queue, wordsOf(texts)) ?? memory.queue.shift()
      memory.takenAt = batch.at
      if (!removed?.text || !VERSION_WITHOUT_ATTACHMENTS.test(batch.header.version ?? '')) break
      batch.addOnce({ type: 'typed', at: removed.at, text: removed.text })
      memory.counted = [...memory.counted, removed].slice(-MAX_QUEUED)
      break
    }
    case 'popAll':
      memory.queue = []
      break
  }
}

function enqueue(texts: string[], batch: Batch, memory: Memory): void {
  const ids = texts.flatMap(markedIds)
  for (const id of ids) batch.addOnce({ type: 'message_queued', id })
  const words = wordsOf(texts)
  const isTyped = ids.length === 0 && words !== '' && !readsAsProgram(words) && !isSlashCommand(words)
  if (isTyped) batch.addOnce({ type: 'typing', at: batch.at })
  const queued = { at: batch.at, text: isTyped ? words.slice(0, MAX_QUEUED_LENGTH) : '' }
  memory.queue = [...memory.queue, queued].slice(-MAX_QUEUED)
}

function takeOut(list: Queued[], words: string): Queued | undefined {
  const position = list.findIndex(({ text }) => text !== '' && text === words.slice(0, MAX_QUEUED_LENGTH))
  return position < 0 ? undefined : list.splice(position, 1)[0]
}

/** A prompt that waited in the queue is dated from when it joined it. */
export function typingTime(words: string, batch: Batch, memory: Memory): number {
  const queued = takeOut(memory.taken, words)
  return queued && batch.at - memory.takenAt <= LINE_FOLLOWS_WITHIN_MS ? queued.at : batch.at
}

/** A message taken in mid-turn. Its line is dated from the typing; the queue's last line tells the arrival. */
export function readQueuedCommand(command: Json, batch: Batch, memory: Memory): void {
  const texts = textsOf(command.get('prompt'))
  if (noteArrivals(texts, Math.max(batch.at, memory.takenAt), batch)) return
  const mode = command.get('commandMode')
  const words = wordsOf(texts)
  if ((mode.exists() && !mode.is('prompt')) || batch.header.subagent || isSlashCommand(words)) return
  if (isFromPerson(command, words) && !takeOut(memory.counted, words))
    batch.addOnce({ type: 'typed', at: batch.at, text: words })
}

/** Whether the texts hold any of Vigie's messages. */
export function noteArrivals(texts: string[], at: number, batch: Batch): boolean {
  const ids = markedIds(texts.join('\n'))
  if (ids.length === 0) return false
  for (const id of new Set(ids)) batch.add({ type: 'message_arrived', id, at })
  return true
}
