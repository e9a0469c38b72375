import { claudeTranscript } from '../../src/agents/claude-code/transcript/index.ts'
import { codexTranscript } from '../../src/agents/codex/transcript/index.ts'
import { type Cursor, readTranscript } from '../../src/agents/transcript/read.ts'
import { summariseTranscript } from '../../src/agents/transcript/summary.ts'

export async function agentOf(path: string): Promise<string> {
  return (await summariseTranscript(path, { claude: claudeTranscript, codex: codexTranscript })).agent
}

export function readOn(agent: string, path: string, cursor: Cursor | null): ReturnType<typeof readTranscript> {
  return readTranscript(path, agent === 'codex' ? codexTranscript : claudeTranscript, cursor, 'main', { acts: true })
}
