import type { DialogOutcome, DialogQuestion } from '../../../rules/facts.ts'
import type { Batch } from '../../transcript/batch.ts'
import { type Json, textsOf } from '../../transcript/json.ts'
import type { PendingDialog } from '../../transcript/progress.ts'
import { callEnded, callStarted, rememberCall } from './acts.ts'
import type { Memory } from './memory.ts'
import { noteArrivals } from './queue.ts'
import { addTask, readTodos, updateTask } from './todos.ts'

const REJECTED = "The user doesn't want to"
const FEEDBACK = /the user said:\n([\s\S]*)/i
const OUTPUT_PATH = /Output is being written to: (.+?\.output)\b/

export function readToolUse(call: Json, batch: Batch, memory: Memory): void {
  const input = call.get('input')
  if (batch.readsActs) rememberCall(call.get('id').string(), call, memory)
  switch (call.get('name').tag()) {
    case 'ExitPlanMode':
      batch.openDialog({ kind: 'plan', ref: call.get('id').string(), plan: input.get('plan').string() })
      break
    case 'AskUserQuestion': {
      const questions = input.get('questions').items().map(questionOf)
      if (questions.length === 0) break
      const answerKeys = questions.map(({ text }) => text)
      batch.openDialog({ kind: 'question', ref: call.get('id').string(), questions, blocking: true }, answerKeys)
      break
    }
    case 'TodoWrite':
      readTodos(input, batch)
      break
    case 'TaskUpdate':
      updateTask(input, batch, memory)
      break
  }
}

function questionOf(question: Json): DialogQuestion {
  const options = question.get('options').items()
  return {
    text: question.get('question').string(),
    choices: options.map((option) => ({
      label: option.get('label').string(),
      description: option.get('description').string(),
    })),
    multiple: question.get('multiSelect').isTrue(),
  }
}

/** A call that has begun had its permission, though its result may be long in coming. */
export function readCallStarted(line: Json, batch: Batch, memory: Memory): void {
  const name = line.get('name')
  // Their results follow at once, and tell more.
  if (name.is('ExitPlanMode') || name.is('AskUserQuestion')) return
  const ref = line.get('toolUseId').string()
  batch.closeDialog(ref, { verdict: 'granted', by: 'unknown', answers: [] })
  if (batch.readsActs) callStarted(ref, line, batch, memory)
}

export function readToolResult(line: Json, block: Json, batch: Batch, memory: Memory): void {
  const ref = block.get('tool_use_id').string()
  batch.wrote()
  const outcome = outcomeOf(line, block, batch.pending(ref))
  batch.closeDialog(ref, outcome)
  if (batch.readsActs) callEnded(ref, block, outcome.verdict === 'granted', batch, memory)
  // Any other result may merely quote a marker, from a file or a log.
  if (outcome.verdict === 'refused' && line.get('permissionDecision').get('reasonCode').is('hook:PreToolUse'))
    noteArrivals(outcome.answers, batch.at, batch)
  if (line.get('toolEndsTurn').isTrue()) batch.turn(false)
  else if (batch.progress.turn === null) batch.turn(true)

  const result = line.get('toolUseResult')
  if (result.get('agentId').exists()) batch.subagent(result.get('agentId').string())
  if (result.get('task').exists()) addTask(result.get('task'), batch, memory)
  if (result.get('backgroundTaskId').exists()) {
    const path = result.get('backgroundOutputPath').string() || OUTPUT_PATH.exec(wordsIn(block))?.[1]
    if (path) batch.add({ type: 'side_file', file: { path, role: 'background' } })
  }
}

function outcomeOf(line: Json, block: Json, dialog: PendingDialog | undefined): DialogOutcome {
  const decision = line.get('permissionDecision')
  const by = deciderOf(decision.get('source').tag())
  if (!block.get('is_error').isTrue()) {
    const given = dialog && new Map(line.get('toolUseResult').get('answers').entries())
    return { verdict: 'granted', by, answers: dialog?.answerKeys.map((key) => given?.get(key)?.string() ?? '') ?? [] }
  }
  if (decision.get('decision').is('accept') || line.get('toolCallEnded').is('stopped_during_run')) {
    return { verdict: 'granted', by, answers: [] }
  }
  const words = wordsIn(block)
  if (line.get('toolDenialKind').is('user-rejected') || words.startsWith(REJECTED)) {
    const feedback = line.get('userFeedback').string() || FEEDBACK.exec(words)?.[1]?.trim()
    if (feedback) return { verdict: 'refused', by: 'terminal', answers: [feedback] }
    return { verdict: dialog ? 'dropped' : 'refused', by: 'terminal', answers: [] }
  }
  if (decision.get('decision').is('reject') || line.get('toolDenialKind').exists()) {
    return { verdict: 'refused', by, answers: [words] }
  }
  // A command that failed did run. A plan or a question that failed was never shown.
  return { verdict: dialog ? 'dropped' : 'granted', by, answers: [] }
}

function deciderOf(source: string): DialogOutcome['by'] {
  if (source === 'hook') return 'vigie'
  return source.startsWith('user_') ? 'terminal' : 'unknown'
}

function wordsIn(block: Json): string {
  return textsOf(block.get('content')).join('\n')
}
