import { rm } from 'node:fs/promises'
import { strayGone } from '../../rules/tasks/session.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { sessionFolder, sessionName } from '../paths.ts'
import { readTask } from '../read-task.ts'

/** Ends the sessions of the tasks that were merged into this one, where that was asked for. */
export async function stopStraySessions(app: App, id: string): Promise<void> {
  const { strays = [] } = await readTask(app, id)
  for (const stray of strays.filter(({ stopping }) => stopping)) {
    await app.tmux.stop(sessionName(stray.id))
    await changeTask(app, id, (change) => strayGone(change, stray.id))
  }
}

/** Removes the dead panes and the session folders that those tasks left. */
export async function clearAbsorbed(app: App, id: string): Promise<void> {
  const { ending, absorbed } = await readTask(app, id)
  for (const other of ending ? absorbed : []) {
    await app.tmux.stop(sessionName(other))
    await rm(sessionFolder(app.home, other), { recursive: true, force: true })
  }
}
