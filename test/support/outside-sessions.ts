import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { claudeLine } from '../fixtures/transcripts.ts'
import type { Vigie } from './vigie.ts'

export const askColour = claudeLine.call('colour', 'AskUserQuestion', {
  questions: [{ question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }],
})

/** The transcript of a Claude Code session that a person started outside Vigie, where that CLI would keep it. */
export function claudeSession(vigie: Vigie, sessionId: string, cwd = vigie.repo, now = Date.now) {
  const project = cwd.replace(/[^a-zA-Z0-9]/g, '-').slice(0, 200)
  const path = join(vigie.agents.claude.env.CLAUDE_CONFIG_DIR, 'projects', project, `${sessionId}.jsonl`)
  const textOf = (...lines: object[]) =>
    lines
      .map((line) => `${JSON.stringify({ timestamp: new Date(now()).toISOString(), ...line, sessionId, cwd })}\n`)
      .join('')

  function appendTo(file: string, lines: object[]) {
    mkdirSync(dirname(file), { recursive: true })
    appendFileSync(file, textOf(...lines))
  }

  return {
    path,
    textOf,
    write: (...lines: object[]) => appendTo(path, lines),
    writeAsSubagent: (...lines: object[]) =>
      appendTo(
        join(dirname(path), sessionId, 'subagents', 'agent-a1.jsonl'),
        lines.map((line) => ({ ...line, isSidechain: true })),
      ),
    adopt: async () => (await vigie.call('POST /api/adopt', { files: [path] })).items[0].id,
  }
}
