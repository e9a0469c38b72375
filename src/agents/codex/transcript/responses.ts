import type { Step } from '../../../rules/facts.ts'
import { markedIds } from '../../marker.ts'
import type { Batch } from '../../transcript/batch.ts'
import { type Json, parseJson, textsOf } from '../../transcript/json.ts'
import { stepStatus } from '../../transcript/steps.ts'
import { openQuestions, readToolOutput, settlePlan } from './dialogs.ts'
import { readReply } from './events.ts'
import type { Memory } from './memory.ts'

const INJECTED_REMEMBERED = 64

const PLAN_CALL = 'tools.update_plan('
const STEP_LITERAL = /\bstep"?\s*:\s*("(?:[^"\\]|\\.)*")\s*,\s*"?status"?\s*:\s*"(\w+)"/g

/** A `response_item` line: what the model was given, or gave back. */
export function readResponseItem(item: Json, batch: Batch, memory: Memory): void {
  switch (item.get('type').tag()) {
    case 'message':
      if (item.get('role').is('assistant')) readReply(item, batch, memory)
      else readInjected(item, batch, memory)
      break
    case 'reasoning':
    case 'web_search_call':
    case 'tool_search_call':
    case 'image_generation_call':
      batch.wrote()
      if (!memory.marksTurns) batch.turn(true)
      break
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      batch.wrote()
      batch.turn(true)
      if (!memory.isPlanning) settlePlan('unknown', '', batch, memory)
      readCall(item, batch)
      break
    case 'function_call_output':
    case 'custom_tool_call_output':
      batch.wrote()
      readToolOutput(item, batch)
      break
  }
}

/** A prompt is read from its event, which injected text lacks. A hook's refusal to stop comes in the user's name. */
function readInjected(message: Json, batch: Batch, memory: Memory): void {
  const content = message.get('content')
  if (!content.mentions('[vigie:')) return
  const texts = textsOf(content).filter(
    (text) => message.get('role').is('developer') || text.startsWith('<hook_prompt'),
  )
  const ids = [...new Set(texts.flatMap(markedIds))]
  for (const id of ids) batch.add({ type: 'message_arrived', id, at: batch.at })
  memory.injected = [...(memory.injected ?? []), ...ids].slice(-INJECTED_REMEMBERED)
}

function readCall(call: Json, batch: Batch): void {
  switch (call.get('name').tag()) {
    case 'request_user_input':
      openQuestions(call.get('call_id').string(), argumentsOf(call).get('questions'), true, batch)
      break
    case 'update_plan': {
      const plan = argumentsOf(call).get('plan')
      if (plan.exists()) batch.steps(plan.items().map(stepOf))
      break
    }
    case 'exec':
      if (call.get('input').mentions(PLAN_CALL)) readScriptedPlan(call.get('input').string(), batch)
      break
  }
}

function argumentsOf(call: Json): Json {
  return parseJson(call.get('arguments').string())
}

function stepOf(step: Json): Step {
  return { text: step.get('step').string(), status: stepStatus(step.get('status').tag()) }
}

/** In code mode the call is JavaScript and leaves no item. Only steps that are written out as literals can be read. */
function readScriptedPlan(script: string, batch: Batch): void {
  const literals = [...script.slice(script.lastIndexOf(PLAN_CALL)).matchAll(STEP_LITERAL)]
  const steps = literals.map(([, text, status]) => stepOf(parseJson(`{"step":${text},"status":"${status}"}`)))
  if (steps.length > 0) batch.steps(steps)
}
