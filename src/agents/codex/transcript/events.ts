import { headline } from '../../../rules/text/text.ts'
import type { Batch } from '../../transcript/batch.ts'
import { type Json, textsOf } from '../../transcript/json.ts'
import { readActs } from './acts.ts'
import { openPlan, openQuestions } from './dialogs.ts'
import type { Memory } from './memory.ts'
import { isEcho, readPrompt } from './prompts.ts'
import { readFailure, readTokenCount } from './usage.ts'

/** An `event_msg` line: what Codex showed to its user. */
export function readEvent(event: Json, batch: Batch, memory: Memory): void {
  switch (event.get('type').tag()) {
    case 'token_count':
      readTokenCount(event, batch, memory)
      break
    case 'item_completed':
      readItem(event.get('item'), batch, memory)
      break
    case 'task_started':
    case 'turn_started':
      startTurn(event, batch, memory)
      break
    case 'task_complete':
    case 'turn_complete':
      dropBlockingQuestions(batch)
      if (event.get('error').exists() && batch.progress.turn?.open !== false)
        readFailure(event.get('error'), batch, memory)
      else batch.turn(false)
      break
    case 'error':
      if (batch.progress.turn?.open) readFailure(event, batch, memory)
      break
    case 'turn_aborted':
    case 'thread_rolled_back':
      memory.isReviewing = false
      batch.dropDialogs('unknown')
      batch.turn(false)
      break
    case 'user_message':
      if (event.get('kind').is('user_instructions') || event.get('kind').is('environment_context')) break
      readUserMessage('event', event.get('message'), event, batch, memory)
      break
    case 'agent_message':
      readReply(event, batch, memory)
      break
    case 'entered_review_mode':
      memory.isReviewing = true
      break
    case 'exited_review_mode':
      memory.isReviewing = false
      break
    case 'collab_agent_spawn_end':
      batch.subagent(event.get('new_thread_id').string())
      break
    case 'sub_agent_activity':
      batch.subagent(event.get('agent_thread_id').string())
      break
    case 'thread_name_updated':
      batch.header.title = headline(event.get('thread_name').string()) || null
      break
  }
}

function startTurn(event: Json, batch: Batch, memory: Memory): void {
  memory.marksTurns = true
  memory.lastPrompt = null
  const mode = event.get('collaboration_mode_kind')
  if (mode.exists()) memory.isPlanning = mode.is('plan')
  // One that is still pending was lost with its process.
  dropBlockingQuestions(batch)
  batch.turn(true)
}

function dropBlockingQuestions(batch: Batch): void {
  batch.dropDialogs('unknown', ({ kind, blocking }) => kind === 'question' && blocking)
}

function readUserMessage(source: 'event' | 'item', content: Json, message: Json, batch: Batch, memory: Memory): void {
  const texts = textsOf(content)
  if (!isEcho(source, texts, memory)) readPrompt(texts, message.get('client_id').string(), batch, memory)
}

/** Where nothing marks the end of a turn, the model's text does. If a call follows, it opens the turn again. */
export function readReply(message: Json, batch: Batch, memory: Memory): void {
  batch.wrote()
  if (!memory.marksTurns && !message.get('phase').is('commentary')) batch.turn(false)
}

function readItem(item: Json, batch: Batch, memory: Memory): void {
  switch (item.get('type').tag()) {
    case 'UserMessage':
      readUserMessage('item', item.get('content'), item, batch, memory)
      break
    case 'AgentMessage':
      batch.wrote()
      if (item.get('delivery').is('async')) openQuestions(item.get('id').string(), item.get('questions'), false, batch)
      break
    case 'Plan':
      batch.wrote()
      openPlan(item, batch)
      break
    case 'CommandExecution':
    case 'FileChange':
    case 'McpToolCall': {
      batch.wrote()
      const verdict = item.get('status').is('declined') ? 'refused' : 'granted'
      batch.closeDialog(item.get('id').string(), { verdict, by: 'unknown', answers: [] })
      if (batch.readsActs) readActs(item, batch)
      break
    }
    case 'SubAgentActivity':
      batch.subagent(item.get('agent_thread_id').string())
      break
    case 'CollabAgentToolCall':
      for (const id of item.get('receiver_thread_ids').items()) batch.subagent(id.string())
      break
    case 'EnteredReviewMode':
      memory.isReviewing = true
      break
    case 'ExitedReviewMode':
      memory.isReviewing = false
      break
  }
}
