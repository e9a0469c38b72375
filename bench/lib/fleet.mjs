import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { loadRecordings, replayed } from './recordings.mjs'
import { atEnd, shared, startProcess } from './scratch.mjs'
import { call, createRepo, createWorkspace, startBareServer, startVigie } from './servers.mjs'

const SESSIONS = 1000

function inFolder(...path) {
  mkdirSync(dirname(join(...path)), { recursive: true })
  return join(...path)
}

export function writeNextLine(session) {
  const { line, text } = replayed(session.recording, session.position++, session.conversation)
  appendFileSync(session.path, text)
  return line
}

/** Two in three are Claude Code's. Each starts at a different place in its recording. */
async function writeTranscripts(folder, count) {
  const [claude, codex] = [await loadRecordings('claude'), await loadRecordings('codex')]
  return Array.from({ length: count }, (_, index) => {
    const recordings = index % 3 === 2 ? codex : claude
    const [recording, conversation] = [recordings[index % recordings.length], randomUUID()]
    const path =
      recording.agent === 'codex'
        ? inFolder(folder, `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${conversation}.jsonl`)
        : inFolder(folder, `.claude/projects/project-${index % 20}/${conversation}.jsonl`)
    const session = { recording, conversation, path, position: 0 }
    while (session.position < 12 + (index % 41)) writeNextLine(session)
    return session
  })
}

function register(folder, pid, sessionId) {
  const entry = { pid, sessionId, status: 'busy', statusUpdatedAt: Date.now() }
  writeFileSync(inFolder(folder, `.claude/sessions/${pid}.json`), JSON.stringify(entry))
}

export function hookOf({ transcript }, event) {
  return { session_id: 'hooked', transcript_path: transcript, permission_mode: 'default', hook_event_name: event }
}

/** Each session has a process, found as the real one is: in Claude Code's registry, or by Codex's lock. */
async function giveProcesses(folder, sessions) {
  const locks = sessions.map(({ recording, conversation }) =>
    recording.agent === 'codex' ? inFolder(folder, `.codex/thread-writer-locks/${conversation}.lock`) : '',
  )
  // They all wait on one pipe, and end when it closes.
  const script = `exec 3<&0; for lock; do
    if [ -n "$lock" ]; then flock --no-fork "$lock" cat <&3 & else cat <&3 & fi; echo $!; done; exec >&-; wait`
  const shell = startProcess('sh', ['-c', script, 'sh', ...locks], { env: { PATH: process.env.PATH } })
  atEnd(() => shell.stdin.destroy())
  const pids = createInterface({ input: shell.stdout })[Symbol.asyncIterator]()
  for (const { recording, conversation: sessionId } of sessions) {
    const pid = Number((await pids.next()).value)
    if (recording.agent === 'claude') register(folder, pid, sessionId)
  }
}

/** Only a launched task has a token for hooks. Its agent is a stand-in that hands the token over. */
async function launchHookedTask({ folder, env }, vigie) {
  const repo = createRepo({ folder, env })
  await call(vigie, '/api/repos', { path: repo })
  const { id } = await call(vigie, '/api/tasks', { repo: 'repo', agent: 'claude', prompt: 'Call tools' })
  const token = () => (existsSync(join(folder, 'token')) ? readFileSync(join(folder, 'token'), 'utf8').trim() : '')
  while (!token()) {
    const [ask] = (await call(vigie, `/api/tasks/${id}`)).asks
    if (ask) throw new Error(`The stand-in agent did not start: ${ask.title} ${ask.text}`)
    await setTimeout(100)
  }
  const hooked = {
    url: vigie.url,
    token: token(),
    transcript: inFolder(folder, '.claude/projects/hooked/hooked.jsonl'),
  }
  // It then starts as the real one does: with a transcript, an entry in the registry, and a hook.
  const pid = Number(readFileSync(join(folder, 'pid'), 'utf8'))
  writeFileSync(hooked.transcript, '')
  register(folder, pid, 'hooked')
  await call(hooked, '/hook', { ...hookOf(hooked, 'SessionStart'), source: 'startup' })
  return hooked
}

/** Vigie with default settings, following so many times 1,000 sessions; and the baseline, watching the same files. */
export const fleet = shared(async (times) => {
  const workspace = createWorkspace((folder) => ({
    agents: {
      claude: { command: ['sh', '-c', `echo $$ > ${folder}/pid; echo "$VIGIE_TOKEN" > ${folder}/token; exec cat`] },
    },
  }))
  const sessions = await writeTranscripts(workspace.folder, SESSIONS * times)
  await giveProcesses(workspace.folder, sessions)
  const paths = sessions.map(({ path }) => path)
  const [vigie, bare] = [await startVigie(workspace), await startBareServer(paths)]
  const items = []
  for (let first = 0; first < paths.length; first += SESSIONS)
    items.push(...(await call(vigie, '/api/adopt', { files: paths.slice(first, first + SESSIONS) })).items)
  if (items.length !== paths.length) throw new Error(`Only ${items.length} sessions were adopted.`)
  for (const [index, { id }] of items.entries()) sessions[index].taskId = id
  return { workspace, sessions, vigie, bare, hooked: await launchHookedTask(workspace, vigie) }
})
