import type { AgentAdapter } from './adapter.ts'
import { claudeAdapter } from './claude-code/index.ts'
import { claudeTranscript } from './claude-code/transcript/index.ts'
import { codexAdapter } from './codex/index.ts'
import { codexTranscript } from './codex/transcript/index.ts'
import type { TranscriptFormat } from './transcript/format.ts'

/** Any other name is a command agent. */
export const builtInAdapters = new Map<string, AgentAdapter>([
  ['claude', claudeAdapter],
  ['codex', codexAdapter],
])

export const transcriptFormats: Record<string, TranscriptFormat> = { claude: claudeTranscript, codex: codexTranscript }
