import { existsSync, readFileSync } from 'node:fs'
import type { Vigie } from './vigie.ts'

/** Lines for the `shell` agent's script. */
export const script = {
  commit: (name: string, content = name) =>
    `echo '${content}' > ${name}; git add ${name}; git commit -qm 'Write ${name}'`,
  finish: 'vigie report finish Done',
  /** Waits for a message that holds these words, passing over any other. */
  awaits: (words: string) => `until read -r line && [[ $line == *"${words}"* ]]; do :; done`,
}

export function launchScript(vigie: Vigie, ...lines: string[]) {
  return vigie.launch({ prompt: lines.join('\n') })
}

/** Null while the file does not exist. */
export function contentOf(path: string) {
  return existsSync(path) ? readFileSync(path, 'utf8') : null
}

export async function journalCount(vigie: Vigie, id: string, code: string) {
  return (await vigie.journal(id)).filter((entry) => entry.code === code).length
}
