import type { DialogOutcome } from '../../../rules/facts.ts'
import { markedIds } from '../../marker.ts'
import type { Batch } from '../../transcript/batch.ts'
import { readQuestionReply, settlePlan } from './dialogs.ts'
import type { Memory } from './memory.ts'

const CLIENT_ID = /^vigie:([\w-]+)$/
const EDITOR_CONTEXT =
  /^# (?:Context from my IDE|Files mentioned by the user|In app browser)[\s\S]*?## My request(?: for Codex)?:/
const IMAGE_TAG = /^<\/?image(?: [^>]*)?>$/
const QUESTION_REPLY = /^<send_user_message_question_reply>([\s\S]*)<\/send_user_message_question_reply>$/

const CONTEXT_TAGS = [
  'environment_context',
  'user_instructions',
  'user_shell_command',
  'user_action',
  'turn_aborted',
  'subagent_notification',
  'hook_prompt',
  'skill',
]
/** Given to the model in the user's name, with no reply expected. */
const CONTEXT = new RegExp(`^(?:<(?:${CONTEXT_TAGS.join('|')})[ >]|# AGENTS\\.md instructions)`)
/** The first prompt of a thread that is to implement another's plan. */
export const PLAN_HANDED_ON =
  /^(?:Read the approved plan at .+ and implement it\.$|A previous agent produced the plan below)/
/** Prompts that Codex writes itself. "Implement the plan." is not here: a person may as well type it. */
const GENERATED = [
  /^<(?:codex_internal_context|goal_context|heartbeat)[ >]/,
  /^Continue working toward the active thread goal\./,
  PLAN_HANDED_ON,
  /^Generate a file named AGENTS\.md that serves as a contributor guide/,
]

export function readPrompt(texts: string[], clientId: string, batch: Batch, memory: Memory): void {
  const parts = texts.map((text) => text.trim()).filter((text) => !CONTEXT.test(text) && !IMAGE_TAG.test(text))
  if (parts.length === 0 && texts.length > 0) return
  const words = parts.join('\n').replace(EDITOR_CONTEXT, '').trim()
  const ids = new Set([...(CLIENT_ID.exec(clientId)?.slice(1) ?? []), ...markedIds(words)])
  const by: DialogOutcome['by'] = ids.size > 0 ? 'vigie' : 'terminal'
  for (const id of ids) batch.add({ type: 'message_arrived', id, at: batch.at })
  batch.turn(true)

  const reply = QUESTION_REPLY.exec(words)?.[1]
  if (reply !== undefined) {
    readQuestionReply(reply, by, batch)
    return
  }
  settlePlan(by, words, batch, memory)
  if (ids.size > 0 || words === '' || batch.header.subagent || memory.isReviewing) return
  if (!GENERATED.some((prompt) => prompt.test(words))) batch.addOnce({ type: 'typed', at: batch.at, text: words })
}

/** Whether this prompt was just read from its other line. */
export function isEcho(source: 'event' | 'item', texts: string[], memory: Memory): boolean {
  const opening = texts.join('').trim().slice(0, 80)
  const echoes = memory.lastPrompt?.opening === opening && memory.lastPrompt.source !== source
  memory.lastPrompt = echoes ? null : { source, opening }
  return echoes
}
