import { mkdirSync, readdirSync, renameSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { Vigie } from './vigie.ts'

/** Puts a folder in the place of the one task's transcript, once a turn is read from it. Returns how to undo that. */
export async function makeTranscriptUnreadable(vigie: Vigie, id: string) {
  await expect.poll(async () => (await vigie.task(id)).tokens).toBeGreaterThan(0)
  const { agent } = await vigie.task(id)
  const folder = join(vigie.userHome, agent === 'claude' ? '.claude/projects' : '.codex/sessions')
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  const transcript = join(folder, names.find((name) => name.endsWith('.jsonl')) ?? '')
  renameSync(transcript, `${transcript}.away`)
  mkdirSync(transcript)
  return () => {
    rmdirSync(transcript)
    renameSync(`${transcript}.away`, transcript)
  }
}
