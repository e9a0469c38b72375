import { headline } from '../../../rules/text/text.ts'
import type { Batch } from '../../transcript/batch.ts'
import type { TranscriptFormat } from '../../transcript/format.ts'
import type { Json } from '../../transcript/json.ts'
import { countTokens, readAssistant } from './assistant.ts'
import { type Memory, newMemory } from './memory.ts'
import { noteArrivals, readQueuedCommand, readQueueOperation } from './queue.ts'
import { findSubagent } from './subagents.ts'
import { readCallStarted } from './tools.ts'
import { readUser } from './user.ts'

export { subagentTranscripts } from './subagents.ts'

const OWN_TYPES = new Set(['queue-operation', 'permission-mode', 'last-prompt', 'attachment'])
/** Weakest first: the name that a person gave wins. */
const TITLE_KEYS = ['summary', 'aiTitle', 'customTitle']

const TYPES = [
  'user',
  'assistant',
  'system',
  'attachment',
  'queue-operation',
  'call-started',
  'summary',
  'ai-title',
  'custom-title',
]
const ATTACHMENT_TYPES = ['queued_command', 'hook_additional_context']

const LINKS = '(?:"parentUuid":(?:"[\\w-]{36}"|null),"isSidechain":(?:false|true),(?:"agentId":"[\\w-]*",)?)?'
const OTHER_TYPE = `"type":"(?!(?:${TYPES.join('|')})")`
const OTHER_ATTACHMENT = `"attachment":\\{"type":"(?!(?:${ATTACHMENT_TYPES.join('|')})")`
const bookkeeping = new RegExp(`\\{${LINKS}(?:${OTHER_TYPE}|${OTHER_ATTACHMENT})`, 'y')

export const claudeTranscript: TranscriptFormat<Memory> = { recognises, bookkeeping, newMemory, read, findSubagent }

function recognises(line: Json): boolean {
  const type = line.get('type').tag()
  if (type === 'summary') return line.get('leafUuid').exists()
  if (type === 'file-history-snapshot') return line.get('messageId').exists()
  const isMessage = (type === 'user' || type === 'assistant') && line.get('message').get('content').exists()
  return (isMessage || OWN_TYPES.has(type)) && (line.get('sessionId').exists() || line.get('uuid').exists())
}

function read(line: Json, batch: Batch, memory: Memory): void {
  const type = line.get('type').tag()
  if (!TYPES.includes(type)) return
  if (type === 'attachment' && !ATTACHMENT_TYPES.includes(line.get('attachment').get('type').tag())) return
  batch.dated(line.get('timestamp').time())
  if (batch.header.conversation === null) batch.inConversation(line.get('sessionId').string())
  switch (type) {
    case 'user':
    case 'assistant':
    case 'system':
    case 'attachment':
      readEntry(type, line, batch, memory)
      break
    case 'queue-operation':
      readQueueOperation(line, batch, memory)
      break
    case 'call-started':
      readCallStarted(line, batch, memory)
      break
    case 'summary':
    case 'ai-title':
    case 'custom-title':
      readTitle(line, batch, memory)
      break
  }
}

function readEntry(type: string, line: Json, batch: Batch, memory: Memory): void {
  const { header } = batch
  const isSidechain = line.get('isSidechain').isTrue()
  if (!isSidechain || batch.progress.turn === null) header.subagent = isSidechain
  header.cwd ??= line.get('cwd').string() || null
  // A resumed conversation may go on under another id, in another version.
  if (!batch.progress.turn?.open) {
    const id = line.get('sessionId')
    const version = line.get('version')
    if (!id.is(header.conversation ?? '')) batch.inConversation(id.string())
    if (!version.is(header.version ?? '')) header.version = version.string() || header.version
  }

  if (isSidechain && !header.subagent) {
    // Early versions wrote a sub-agent's lines among its parent's.
    if (type !== 'assistant') return
    batch.wrote()
    countTokens(line.get('message'), batch, memory)
  } else if (type === 'user') readUser(line, batch, memory)
  else if (type === 'assistant') readAssistant(line, batch, memory)
  else if (type === 'system') readSystem(line, batch)
  else readAttachment(line.get('attachment'), batch, memory)
}

function readSystem(line: Json, batch: Batch): void {
  switch (line.get('subtype').tag()) {
    case 'turn_duration':
    case 'away_summary':
      batch.dropDialogs('unknown')
      batch.turn(false)
      break
    case 'stop_hook_summary':
      if (line.get('preventedContinuation').isTrue()) batch.turn(false)
      else if (line.get('hookAdditionalContext').items().length > 0) batch.turn(true)
      // An error may be a hook's refusal to stop, in which case its feedback has just opened the turn again.
      else if (line.get('hookErrors').items().length === 0) batch.turn(false)
      break
    case 'compact_boundary':
      if (line.get('compactMetadata').get('trigger').is('manual')) batch.turn(false)
      break
  }
}

function readAttachment(attachment: Json, batch: Batch, memory: Memory): void {
  const type = attachment.get('type')
  if (type.is('queued_command')) readQueuedCommand(attachment, batch, memory)
  if (type.is('hook_additional_context')) {
    const content = attachment.get('content')
    const texts = [content, ...content.items()].map((text) => text.string())
    noteArrivals(texts, batch.at, batch)
  }
}

function readTitle(line: Json, batch: Batch, memory: Memory): void {
  for (const [rank, key] of TITLE_KEYS.entries()) {
    const title = line.get(key).string()
    if (title === '' || rank < memory.titleRank) continue
    batch.header.title = headline(title)
    memory.titleRank = rank
  }
}
