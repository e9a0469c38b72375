import { appendFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { root } from '../../scripts/lib/project.mjs'
import { scratchFolder, shared } from './scratch.mjs'

const FOLDERS = { claude: 'claude-code', codex: 'codex' }
const TIMESTAMP = /"timestamp":"[^"]+"/g
const MESSAGE_OR_CALL_ID = /"(?:msg|toolu|call)_\w+/g

/** The server's transcript reader on its own. Returns the path of the module. */
export const readerModule = shared(async () => {
  const { build } = await import('esbuild')
  const outfile = join(scratchFolder(), 'reader.mjs')
  await build({
    entryPoints: [join(root, 'bench/programs/reader.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
  })
  return outfile
})

/** A line as another session would write it now. On each lap through a recording, its messages and calls are new. */
export function replayed(recording, position, conversation = recording.conversation) {
  const { lines, opening } = recording
  const lap = Math.max(Math.floor((position - opening) / (lines.length - opening)), 0)
  const line = lines[position - lap * (lines.length - opening)]
  const text = line.text
    .replaceAll(recording.conversation, conversation)
    .replace(TIMESTAMP, `"timestamp":"${new Date().toISOString()}"`)
    .replace(MESSAGE_OR_CALL_ID, `$&x${lap}`)
  return { line, text: `${text}\n` }
}

/** Marks the lines in which the agent writes or calls a tool. Each must change its task, and so bring an event. */
async function markActivity(recording) {
  const { readOn } = await import(pathToFileURL(await readerModule()).href)
  const path = join(scratchFolder(), 'transcript.jsonl')
  let cursor = null
  for (const line of recording.lines) {
    appendFileSync(path, `${line.text}\n`)
    const read = await readOn(recording.agent, path, cursor)
    line.isActivity = read.facts.some(({ type }) => type === 'wrote')
    cursor = read.cursor
  }
}

/** An agent's transcripts in a folder and those below it. */
export async function transcriptsIn(folder, agent) {
  const { agentOf } = await import(pathToFileURL(await readerModule()).href)
  const found = []
  for (const name of readdirSync(folder, { recursive: true }).sort()) {
    const path = join(folder, name)
    if (name.endsWith('.jsonl') && (await agentOf(path).catch(() => null)) === agent) found.push(path)
  }
  return found
}

/** The recordings of an agent's main sessions. */
export async function loadRecordings(agent) {
  const folder = join(root, 'test/fixtures', FOLDERS[agent])
  const recordings = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl') && !name.includes('child'))
    .map((name) => {
      const source = readFileSync(join(folder, name), 'utf8').trim()
      const [, conversation] = /"(?:sessionId|id)":"([\da-f-]{36})"/.exec(source)
      // Codex's first line describes the session, and is written once.
      return {
        agent,
        conversation,
        opening: agent === 'codex' ? 1 : 0,
        lines: source.split('\n').map((text) => ({ text })),
      }
    })
  for (const recording of recordings) await markActivity(recording)
  return recordings
}
