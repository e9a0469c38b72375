import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'

function folderOf(mainPath: string): string {
  return join(dirname(mainPath), basename(mainPath, '.jsonl'), 'subagents')
}

/** A sub-agent in the foreground is named by no line until it ends, so its file is found by looking. */
export async function subagentTranscripts(mainPath: string): Promise<string[]> {
  const folder = folderOf(mainPath)
  const names = await readdir(folder, { recursive: true }).catch(() => [])
  return names
    .filter((name) => /^agent-.*\.jsonl$/.test(basename(name)))
    .sort()
    .map((name) => join(folder, name))
}

/** Version 2.0 kept them beside the main transcript. */
export async function findSubagent(mainPath: string, id: string): Promise<string | null> {
  for (const folder of [folderOf(mainPath), dirname(mainPath)]) {
    const path = join(folder, `agent-${id}.jsonl`)
    if (existsSync(path)) return path
  }
  return null
}
