import { join } from 'node:path'
import type { SessionLink } from '../agents/adapter.ts'
import type { AgentFact } from '../rules/facts.ts'
import { applyFact } from '../rules/tasks/agent-facts.ts'
import type { Task } from '../rules/tasks/task.ts'
import { agentNamed } from './agents.ts'
import type { App } from './app.ts'
import { changeTask } from './decide.ts'
import { deliverNext, takeNotes } from './effects/deliver.ts'
import { binFolder, sessionFolder, sessionName, spoolFolder } from './paths.ts'
import { catchUp } from './sensors/transcripts.ts'
import { gateCall } from './tasks/gate.ts'
import { taskToken } from './tokens.ts'

async function observe(app: App, task: Task, facts: AgentFact[]): Promise<void> {
  if (facts.length === 0) return
  // What the transcript still holds came before the exit or the move.
  const isLeaving = (fact: AgentFact): boolean =>
    fact.type === 'exiting' || (fact.type === 'conversation' && fact.id !== task.conversation?.id)
  if (facts.some(isLeaving)) await catchUp(app, task.id)
  await changeTask(app, task.id, (change) => {
    for (const fact of facts) applyFact(change, fact)
  })
  // A turn ought to show in the transcript, and this is how one that never appears is noticed.
  if (facts.some((fact) => fact.type === 'turn' && fact.open)) await catchUp(app, task.id)
}

export function sessionLink(app: App, initial: Task): SessionLink {
  const { id } = initial
  const name = sessionName(id)
  let latest = initial
  const task = (): Task => {
    latest = app.followed.get(id) ?? latest
    return latest
  }

  function nextChange(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        app.events.off('task', onTask)
        signal.removeEventListener('abort', done)
        resolve()
      }
      const onTask = (changedId: string, changed: Task | null): void => {
        if (changedId !== id) return
        latest = changed ?? latest
        done()
      }
      app.events.on('task', onTask)
      signal.addEventListener('abort', done)
      if (signal.aborted) done()
    })
  }

  return {
    task,
    get program() {
      return agentNamed(app, initial.agent).program
    },
    folder: sessionFolder(app.home, id),
    get vigie() {
      const hookCommand = [join(binFolder(app.home), 'vigie-hook')]
      return { url: app.url, token: taskToken(app, id), spool: spoolFolder(app.home), hookCommand }
    },
    terminal: {
      pane: () => app.tmux.pane(name),
      screen: (options) => app.tmux.screen(name, options),
      paste: (text) => app.tmux.paste(name, text),
      submit: (text, pauseMs) => app.tmux.submit(name, text, pauseMs),
      press: (key) => app.tmux.press(name, key),
    },
    observe: (facts) => observe(app, task(), facts),
    catchUp: () => catchUp(app, id),
    nextChange,
    deliverAtPause: async () => void (await deliverNext(app, sessionLink(app, task()), true)),
    gate: (call) => gateCall(app, task(), call),
    takeNotes: () => takeNotes(app, task()),
    warn: (error) => app.log.warn({ err: error, task: id }, 'following a session failed'),
  }
}
