import { runClaudeCode } from './claude-code.ts'
import { runCodex } from './codex.ts'
import type { Runner } from './runner.ts'

/** By the name of the agent. */
export const runners: Partial<Record<string, Runner>> = { claude: runClaudeCode, codex: runCodex }
