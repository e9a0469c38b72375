import { existsSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { AgentFact } from '../../rules/facts.ts'
import { isDialogOnScreen, type Task } from '../../rules/tasks/task.ts'
import type { AgentProgram, Probe, SessionLink } from '../adapter.ts'
import { configFolder, type RegistryEntry, registryEntry } from './registry.ts'

/** A sub-agent that has been silent for this long is not worth starting to watch. */
const SUBAGENT_RECENT_MS = 10 * 60_000

export function subagentFolder(transcript: string): string {
  return join(transcript.replace(/\.jsonl$/, ''), 'subagents')
}

async function transcriptsIn(folder: string, since: number): Promise<{ path: string; modifiedAt: number }[]> {
  const names = await readdir(folder).catch(() => [])
  const found = await Promise.all(
    names
      .filter((name) => name.endsWith('.jsonl'))
      .map(async (name) => ({
        path: join(folder, name),
        modifiedAt: (await stat(join(folder, name)).catch(() => null))?.mtimeMs ?? 0,
      })),
  )
  return found.filter(({ modifiedAt }) => modifiedAt >= since)
}

export async function recentTranscripts(
  program: AgentProgram,
  since: number,
): Promise<{ path: string; modifiedAt: number }[]> {
  const projects = join(configFolder(program), 'projects')
  const folders = await readdir(projects).catch(() => [])
  const found = await Promise.all(folders.map((name) => transcriptsIn(join(projects, name), since)))
  // Older versions kept sub-agents' transcripts beside their parent's.
  return found.flat().filter(({ path }) => !/\/agent-[^/]*$/.test(path))
}

async function unseenSubagents({ conversation, sideFiles, session }: Task): Promise<AgentFact[]> {
  if (!conversation || session.phase === 'closed') return []
  const folder = subagentFolder(conversation.transcript)
  // Most sessions have none, and this is far cheaper than a listing that fails.
  if (!existsSync(folder)) return []
  const found = await transcriptsIn(folder, Date.now() - SUBAGENT_RECENT_MS)
  return found
    .filter(({ path }) => !sideFiles.some((file) => file.path === path))
    .map(({ path }) => ({ type: 'side_file', file: { path, role: 'subagent' } }))
}

/** Only where the entry disagrees with the task: it mends what no hook or line told, such as an early Esc. */
function corrections(task: Task, { sessionId, status, statusUpdatedAt: at }: RegistryEntry): AgentFact[] {
  const facts: AgentFact[] = []
  if (task.readOnly && task.conversation && sessionId !== task.conversation.id) {
    facts.push({
      type: 'conversation',
      id: sessionId,
      transcript: join(dirname(task.conversation.transcript), `${sessionId}.jsonl`),
    })
  }
  if (status === undefined || at === undefined) return facts
  if (status !== 'waiting' && isDialogOnScreen(task)) facts.push({ type: 'dialogs_gone', at })
  const isAtRest = status === 'idle' || status === 'shell'
  if (isAtRest && task.turn.open && at > task.turn.changedAt)
    facts.push({ type: 'turn', at, open: false, pushed: true })
  if (status === 'idle' && task.background.length > 0) facts.push({ type: 'background', commands: [] })
  return facts
}

export async function probe(session: SessionLink): Promise<Probe> {
  const entry = await registryEntry(session)
  const task = session.task()
  const facts = [...(entry ? corrections(task, entry) : []), ...(await unseenSubagents(task))]
  return { facts, pid: entry?.pid ?? null, watch: entry ? [entry.path] : [] }
}
