import type { Probe } from '../../agents/adapter.ts'
import type { Pane } from '../../host/tmux.ts'
import { adoptedSessionBack } from '../../rules/tasks/adoption.ts'
import { sessionExited } from '../../rules/tasks/exit.ts'
import { sessionReady } from '../../rules/tasks/launch.ts'
import { sessionAbsent, sessionPresent, strayGone } from '../../rules/tasks/session.ts'
import { hasProcess, hasStrays, type Task, type TaskChange } from '../../rules/tasks/task.ts'
import { adapterOf } from '../agents.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { lookOnHost, onEveryHost } from '../nodes/calls.ts'
import { sessionName } from '../paths.ts'
import { readTask } from '../read-task.ts'
import { sessionLink } from '../session-link.ts'
import { catchUp } from './transcripts.ts'

const SCREEN_LINES_KEPT = 30

export function lastLines(screen: string): string {
  return screen
    .replace(/[ \t]+$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
    .split('\n')
    .slice(-SCREEN_LINES_KEPT)
    .join('\n')
}

/** What was seen of one process says nothing about the next. */
function changeSameRun(app: App, seen: Task, rule: (change: TaskChange) => void): Promise<void> {
  return changeTask(app, seen.id, (change) => {
    if (change.unit.session.run === seen.session.run) rule(change)
  })
}

function isKnownAlive({ session }: Task, pid: number): boolean {
  return session.phase !== 'closed' && session.pid === pid && session.absentSince === null
}

/** `task` must have been read before `pane`, and with no launch pending. */
export async function notePane(app: App, task: Task, pane: Pane | null): Promise<void> {
  if (task.readOnly || !hasProcess(task)) return
  if (pane && !pane.dead) {
    if (!isKnownAlive(task, pane.pid)) await changeSameRun(app, task, (change) => sessionPresent(change, pane.pid))
    return
  }
  await catchUp(app, task.id)
  const screen = pane ? lastLines(await app.tmux.screen(sessionName(task.id)).catch(() => '')) : ''
  await changeSameRun(app, task, (change) => {
    // It has run, so it has had what its launch carried.
    if (!adapterOf(task.agent).startupDialog) sessionReady(change)
    if (pane) sessionExited(change, { status: pane.exitStatus, screen })
    else sessionAbsent(change)
  })
}

async function noteAdoptedProcess(app: App, task: Task, { pid }: Probe): Promise<void> {
  if (pid === null ? task.session.pid === null : isKnownAlive(task, pid)) return
  await changeSameRun(app, task, (change) => {
    if (pid === null) return sessionAbsent(change)
    adoptedSessionBack(change)
    sessionPresent(change, pid)
  })
}

/** Asks the adapter what is true now. Returns the files whose change calls for asking again. */
export async function probeSession(app: App, id: string): Promise<string[]> {
  const task = await readTask(app, id)
  const link = sessionLink(app, task)
  const probe = await adapterOf(task.agent).probe?.(link)
  if (!probe) return []
  if (task.readOnly) await noteAdoptedProcess(app, task, probe)
  // The transcript goes first: it may tell how a dialog or a turn ended, where the probe only knows that it has.
  if (probe.facts.length > 0) await catchUp(app, id)
  await link.observe(probe.facts)
  return probe.watch
}

/** A fresh look at one session and all that it has written. */
export const lookAtSession = lookOnHost('lookAtSession', async (app, id: string): Promise<void> => {
  const task = await readTask(app, id)
  if (!app.jobs.isPending(id, 'launch')) await notePane(app, task, await app.tmux.pane(sessionName(id)))
  await catchUp(app, id)
  await probeSession(app, id)
})

/** One call to tmux for every session of this host. */
export async function lookAtPanes(app: App): Promise<void> {
  const isSettled = (task: Task): boolean =>
    hasProcess(task) && !task.readOnly && !app.jobs.isPending(task.id, 'launch')
  const tasks = [...app.followed.values()].filter(isSettled)
  const withStrays = [...app.followed.values()].filter(hasStrays)
  if (tasks.length === 0 && withStrays.length === 0) return
  const panes = new Map((await app.tmux.panes()).map((pane) => [pane.name, pane]))
  await Promise.all(tasks.map((task) => notePane(app, task, panes.get(sessionName(task.id)) ?? null)))
  for (const { id, strays = [] } of withStrays) {
    for (const stray of strays) {
      if (panes.get(sessionName(stray.id))?.dead !== false)
        await changeTask(app, id, (change) => strayGone(change, stray.id))
    }
  }
}

export const lookAtEveryHostsPanes = onEveryHost('lookAtPanes', lookAtPanes)
