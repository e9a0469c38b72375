import type { Autonomy } from '../../../rules/facts.ts'
import type { Batch } from '../../transcript/batch.ts'
import type { TranscriptFormat } from '../../transcript/format.ts'
import { type Json, textsOf } from '../../transcript/json.ts'
import { readEvent } from './events.ts'
import { type Memory, newMemory } from './memory.ts'
import { readPrompt } from './prompts.ts'
import { readResponseItem } from './responses.ts'
import { findSubagent } from './subagents.ts'

const WRAPPERS = ['event_msg', 'response_item', 'turn_context', 'session_meta']
/** Long, and said again by another line. */
const UNREAD_EVENTS = ['thread_settings_applied', 'exec_command_end', 'patch_apply_end', 'agent_reasoning']
const CWD = /^<environment_context>[\s\S]*?<cwd>(.+?)<\/cwd>/

const STAMPS = '"timestamp":"[\\w:.-]{24}",(?:"ordinal":\\d+,)?'
const OTHER_TYPE = `(?!(?:${WRAPPERS.join('|')})")\\w+","payload":\\{`
const UNREAD_EVENT = `event_msg","payload":\\{"type":"(?:${UNREAD_EVENTS.join('|')})"`
const bookkeeping = new RegExp(`\\{${STAMPS}"type":"(?:${OTHER_TYPE}|${UNREAD_EVENT})`, 'y')

export const codexTranscript: TranscriptFormat<Memory> = { recognises, bookkeeping, newMemory, read, findSubagent }

function recognises(line: Json): boolean {
  if (WRAPPERS.includes(line.get('type').tag())) return line.get('payload').exists()
  const isUnwrappedMessage = line.get('type').is('message') && line.get('content').mentions('"input_text"')
  return isUnwrappedMessage || line.get('record_type').is('state')
}

function read(line: Json, batch: Batch, memory: Memory): void {
  if (memory.ownFromOrdinal > 0 && (line.get('ordinal').number() ?? Infinity) < memory.ownFromOrdinal) return
  const type = line.get('type').tag()
  const payload = line.get('payload')
  if (payload.exists() && !WRAPPERS.includes(type)) return
  if (type === 'event_msg' && UNREAD_EVENTS.includes(payload.get('type').tag())) return
  batch.dated(line.get('timestamp').time())
  switch (type) {
    case 'response_item':
      readResponseItem(payload, batch, memory)
      break
    case 'event_msg':
      readEvent(payload, batch, memory)
      break
    case 'turn_context':
      readTurnContext(payload, batch, memory)
      break
    case 'session_meta':
      readSessionMeta(payload, batch, memory)
      break
    default:
      readUnwrapped(line, batch, memory)
  }
}

function readSessionMeta(meta: Json, batch: Batch, memory: Memory): void {
  const { header } = batch
  // Any later one came with a fork's copy of its parent.
  if (header.conversation !== null) return
  batch.inConversation(meta.get('id').string())
  header.cwd = meta.get('cwd').string() || null
  header.version = meta.get('cli_version').string() || null
  header.subagent = meta.get('thread_source').is('subagent') || meta.get('source').get('subagent').exists()
  memory.ownFromOrdinal = meta.get('subagent_history_start_ordinal').number() ?? 0
}

function readTurnContext(context: Json, batch: Batch, memory: Memory): void {
  batch.header.cwd ??= context.get('cwd').string() || null
  const collaboration = context.get('collaboration_mode').get('mode')
  if (collaboration.exists()) memory.isPlanning = collaboration.is('plan')
  const autonomy = autonomyOf(context)
  if (memory.isPlanning) batch.mode('plan')
  else if (autonomy) batch.mode(autonomy)
}

function autonomyOf(context: Json): Autonomy | null {
  const policy = context.get('sandbox_policy')
  const sandbox = policy.get('type').tag() || policy.get('mode').tag()
  const approval = context.get('approval_policy')
  if (sandbox === '') return null
  if (sandbox === 'read-only' || approval.is('untrusted')) return 'default'
  return sandbox === 'danger-full-access' && approval.is('never') ? 'full' : 'edits'
}

/** The oldest rollouts: a header, then bare response items, with no events and no times. */
function readUnwrapped(line: Json, batch: Batch, memory: Memory): void {
  if (line.get('role').is('user')) {
    const texts = textsOf(line.get('content'))
    batch.header.cwd ??= CWD.exec(texts[0] ?? '')?.[1] ?? null
    readPrompt(texts, '', batch, memory)
  } else if (line.get('type').exists()) {
    readResponseItem(line, batch, memory)
  } else {
    readSessionMeta(line, batch, memory)
  }
}
