import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import type { Act, Failure } from './steps.ts'

/** One thing in a conversation's history. `context` is all that neither a person nor the model wrote. */
export type Entry =
  { kind: 'message' | 'context' | 'said'; text: string; resultOf?: string } | { kind: 'call'; id: string }

export interface ModelRequest {
  purpose: 'main' | 'subagent' | 'title' | 'compaction' | 'other'
  conversation: string
  model: string
  systemPrompt: string
  tools: string[]
  history: Entry[]
}

export interface ToolCall {
  name: string
  namespace?: string
  input: unknown
}

export interface Move {
  calls: ToolCall[]
  /** Names a move that only prepares the step, which then goes on. Letters only. */
  preparation?: string
}

export interface Situation {
  request: ModelRequest
  /** The preparations already made for this step. */
  prepared: string[]
  /** The cue of the step's sub-agent. */
  subagentCue: string
}

/** Text as it is streamed. A promise holds back the rest. */
export type Pieces = (string | Promise<unknown>)[]

export type Reply = { text: string; pieces?: Pieces } | { calls: (ToolCall & { id: string })[] }

/** One model API, and the tools of the agent that speaks it. */
export interface Protocol {
  read(headers: IncomingHttpHeaders, body: unknown): ModelRequest
  play(step: Act, situation: Situation): Move | { text: string }
  send(response: ServerResponse, reply: Reply, request: ModelRequest): void
  fail(response: ServerResponse, failure: Failure): void
}

export function heardIn({ history }: ModelRequest): string {
  return history.flatMap((entry) => (entry.kind === 'message' || entry.kind === 'context' ? entry.text : [])).join('\n')
}
