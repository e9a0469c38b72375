import { stat } from 'node:fs/promises'
import type { TranscriptFormat } from '../../agents/transcript/format.ts'
import { type Cursor, isReadWhole, readTranscript } from '../../agents/transcript/read.ts'
import { isAlive } from '../../host/processes.ts'
import { serialByKey } from '../../host/serial.ts'
import { SERVER } from '../../rules/actor.ts'
import type { AgentFact, SideFile } from '../../rules/facts.ts'
import { applyFact, outputWritten } from '../../rules/tasks/agent-facts.ts'
import { CLOCK_SKEW_MS } from '../../rules/tasks/clock-set-back.ts'
import { activeAt, type Task } from '../../rules/tasks/task.ts'
import { transcriptFailed, transcriptRead } from '../../rules/tasks/transcript-health.ts'
import { loadCursor, saveCursor } from '../../store/cursors.ts'
import { adapterOf } from '../agents.ts'
import type { App } from '../app.ts'
import { changeTask, decide } from '../decide.ts'
import { lookOnHost } from '../nodes/calls.ts'
import { readTask } from '../read-task.ts'
import { applyToTask, taskIn } from '../transaction.ts'

const inTurn = serialByKey()
/** The cursor of each file in which the last look found nothing new. It spares a sweep the database. */
const atRest = new WeakMap<Task, Map<string, Cursor>>()

function errorCode(error: unknown): string | null {
  return error instanceof Error && 'syscall' in error && 'code' in error ? String(error.code) : null
}

/** An agent that is killed at a dialog may record a refusal on its way out, which nobody gave. */
function withoutDyingRefusal({ session: { pid }, dialogs }: Task, facts: AgentFact[]): AgentFact[] {
  if (dialogs.length === 0 || pid === null || isAlive(pid)) return facts
  const lastWordsFrom = facts.findLastIndex(({ type }) => type === 'typed' || type === 'message_arrived')
  const isBareRefusal = (fact: AgentFact): boolean =>
    fact.type === 'dialog_closed' && fact.outcome.verdict === 'refused' && fact.outcome.by === 'unknown'
  return facts.filter((fact, index) => index < lastWordsFrom || !isBareRefusal(fact))
}

/** The read position commits with the facts read, so a crash can neither skip a line nor count it twice. */
async function readToEnd(
  app: App,
  seen: Task,
  path: string,
  format: TranscriptFormat,
  role: 'main' | 'subagent',
): Promise<void> {
  const resting = atRest.get(seen) ?? new Map<string, Cursor>()
  const rested = resting.get(path)
  if (rested && isReadWhole(path, rested)) return
  let cursor = await loadCursor<Cursor>(app.store.db, seen.id, path)
  for (let more = true; more && !app.closing.aborted; ) {
    const batch = await readTranscript(path, format, cursor, role, { acts: true })
    if (batch.cursor === cursor) return void atRest.set(seen, resting.set(path, cursor))
    await decide(app, async (transaction) => {
      const task = await taskIn(transaction, seen.id)
      await saveCursor(transaction.writing.db, task.id, path, batch.cursor)
      if (batch.facts.length === 0) return
      await applyToTask(transaction, task, SERVER, (change) => {
        for (const fact of withoutDyingRefusal(task, batch.facts)) applyFact(change, fact)
      })
    })
    cursor = batch.cursor
    more = batch.more
  }
}

async function readConversation(app: App, task: Task, format: TranscriptFormat): Promise<void> {
  if (!task.conversation) return
  try {
    await readToEnd(app, task, task.conversation.transcript, format, 'main')
    if (task.transcriptProblem || task.transcriptDueAt !== null) await changeTask(app, task.id, transcriptRead)
  } catch (error) {
    const code = errorCode(error)
    if (code === null) throw error
    if (!task.transcriptProblem)
      await changeTask(app, task.id, (change) => transcriptFailed(change, code, code === 'ENOENT'))
  }
}

async function readSideFile(app: App, task: Task, { path, role }: SideFile): Promise<void> {
  const format = adapterOf(task.agent).transcript
  try {
    if (role === 'subagent' && format) return await readToEnd(app, task, path, format, role)
    const { mtimeMs, size } = await stat(path)
    const at = Math.floor(mtimeMs)
    // Written before the clock was set back, it would pass for new at every sweep.
    if (at > app.clock.now() + CLOCK_SKEW_MS) return
    if (size > 0 && at > activeAt(task)) await changeTask(app, task.id, (change) => outputWritten(change, role, at))
  } catch (error) {
    // A side file is announced before it exists, and may be cleared away at any time.
    if (errorCode(error) === null) throw error
  }
}

/** Reads whatever is new in a task's files, or in just one of them. */
export const catchUp = lookOnHost('catchUp', (app, id: string, only?: string): Promise<void> => {
  return inTurn(id, async () => {
    const task = await readTask(app, id)
    const format = adapterOf(task.agent).transcript
    const isWanted = (path: string | undefined): boolean => only === undefined || path === only
    if (format && isWanted(task.conversation?.transcript)) await readConversation(app, task, format)
    for (const file of task.sideFiles) if (isWanted(file.path)) await readSideFile(app, task, file)
  })
})
