import type * as z from 'zod'
import type { AgentProgram } from '../agents/adapter.ts'
import type { RunResult } from '../host/run.ts'

export const TOKEN_VARIABLE = 'VIGIE_TOKEN'
const OUTPUT_KEPT_CHARACTERS = 2000

/** Each of these is progress. Retrying a request that failed is not. */
export type RunEvent =
  | { type: 'text'; delta: string }
  /** The text that follows is a new message. */
  | { type: 'message' }
  | { type: 'tool'; name: string }
  /** The model has answered one request. Tokens read from the cache are left out, as they are for tasks. */
  | { type: 'reply'; tokens: number }
  | { type: 'working' }

export interface Run {
  program: AgentProgram
  /** An empty folder to run in. */
  folder: string
  model: string | undefined
  systemPrompt: string
  prompt: string
  mcp: { url: string; token: string }
  /** Ends the process and all that it started. */
  signal: AbortSignal
  onEvent(event: RunEvent): void
}

/**
 * Runs one turn on an agent's CLI, and resolves once the process has gone: with null if the model finished, else with
 * what the CLI said. The person's login and provider must apply, and their hooks and MCP servers must not. The model
 * gets Vigie's tools and reaches no shell or file. No transcript is written.
 */
export type Runner = (run: Run) => Promise<string | null>

/** A line that is unknown or broken is skipped, so that a newer CLI keeps working. */
export function parseLine<Schema extends z.ZodType>(schema: Schema, line: string): z.output<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(line))
  } catch {
    return undefined
  }
}

export function lastWords({ stderr, exitCode }: RunResult): string {
  return stderr.trim().slice(-OUTPUT_KEPT_CHARACTERS) || `exit ${exitCode ?? 'by a signal'}`
}
