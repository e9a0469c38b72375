import { open, readdir, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { lockHolder } from '../../host/locks.ts'
import type { AgentProgram, Probe, SessionLink } from '../adapter.ts'

/** The first line says whose thread it is well before this, and then goes on with all of Codex's instructions. */
const HEAD_BYTES = 8192
const NOT_MAIN = /"source":\{"(?:subagent|internal)"|"thread_source":"subagent"/

/** Codex locks a file for each thread that it has open, which tells an adopted session's process. */
export async function probe(session: SessionLink): Promise<Probe> {
  const { readOnly, conversation } = session.task()
  if (!readOnly || !conversation) return { facts: [], pid: null, watch: [] }
  const codexHome = join(conversation.transcript, '../../../../..')
  const pid = await lockHolder(join(codexHome, 'thread-writer-locks', `${basename(conversation.id)}.lock`))
  return { facts: [], pid, watch: [] }
}

async function isMainThread(path: string): Promise<boolean> {
  const file = await open(path)
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(HEAD_BYTES) })
    return bytesRead > 0 && !NOT_MAIN.test(buffer.toString('utf8', 0, bytesRead).split('\n', 1)[0] ?? '')
  } finally {
    await file.close()
  }
}

/** A rollout stays in the folder of the day on which it began, however long it goes on, so every day is looked at. */
export async function recentTranscripts(
  { env }: AgentProgram,
  since: number,
): Promise<{ path: string; modifiedAt: number }[]> {
  const sessions = join(env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex'), 'sessions')
  const names = await readdir(sessions, { recursive: true }).catch(() => [])
  const rollouts = await Promise.all(
    names
      .filter((name) => /^rollout-.*\.jsonl$/.test(basename(name)))
      .map((name) => join(sessions, name))
      .map(async (path) => ({ path, modifiedAt: (await stat(path).catch(() => null))?.mtimeMs ?? 0 })),
  )
  const found: typeof rollouts = []
  for (const rollout of rollouts) {
    if (rollout.modifiedAt >= since && (await isMainThread(rollout.path).catch(() => false))) found.push(rollout)
  }
  return found
}
