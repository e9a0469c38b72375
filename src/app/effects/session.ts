import { mkdir, rm } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { exists } from '../../host/files.ts'
import { serialByKey } from '../../host/serial.ts'
import { removeWorktreeIfSafe } from '../../host/worktrees.ts'
import { carryWithLaunch, unheardAtExit } from '../../rules/messages/delivery.ts'
import { outageOf } from '../../rules/outage.ts'
import { Refusal } from '../../rules/refusal.ts'
import { applyFact } from '../../rules/tasks/agent-facts.ts'
import { earlierWorktreeSeen, worktreeKept, worktreeRemoved } from '../../rules/tasks/clean-up.ts'
import {
  guardConfigured,
  isLaunching,
  launchFailed,
  processStarting,
  sessionReady,
  startStalled,
  workplaceReady,
} from '../../rules/tasks/launch.ts'
import { closeSession } from '../../rules/tasks/session.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { type Text, text } from '../../rules/text/text.ts'
import type { EffectOutcome } from '../../store/job-queue.ts'
import { adapterOf, installedAgent } from '../agents.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { binFolder, sessionFolder, sessionName } from '../paths.ts'
import { readTask } from '../read-task.ts'
import { lastLines, notePane } from '../sensors/sessions.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { sessionLink } from '../session-link.ts'
import { outgoingWith } from './deliver.ts'
import { guardSettings, prepareWorkplace, SetupFailure } from './workplace.ts'

const STARTUP_LOOK_MS = 500
const STALLED_LOOK_MS = 2000

/** Launching, stopping and cleaning up one task never overlap, so none can undo another's work. */
const inTurn = serialByKey()

function startedFile(app: App, id: string, run: number): string {
  return join(sessionFolder(app.home, id), `started-${run}`)
}

/** A process that ran and went while the server was down is lost, and only a person starts it again. */
async function hasStarted(app: App, id: string, run: number): Promise<boolean> {
  return (await app.tmux.pane(sessionName(id))) !== null || exists(startedFile(app, id, run))
}

async function startProcess(app: App, task: Task, run: number): Promise<void> {
  const { adapter, program } = await installedAgent(app, task.agent)
  const link = sessionLink(app, task)
  const prompt = task.messages.find(({ purpose, status }) => purpose === 'prompt' && status === 'waiting')
  await mkdir(link.folder, { recursive: true, mode: 0o700 })
  const amendments = task.messages.filter(({ purpose, status }) => purpose === 'amendment' && status === 'waiting')
  const unheard = unheardAtExit(task).map((message) => outgoingWith(message, []))
  const plan = await adapter.launch(link, prompt ? outgoingWith(prompt, amendments) : null, unheard)
  const isWanted = await changeTask(app, task.id, (change) => {
    if (!processStarting(change, run, plan.carriesPrompt && prompt ? prompt.id : null)) return false
    if (plan.carriesPrompt) for (const { id } of amendments) carryWithLaunch(change, id)
    for (const id of plan.carriedIds ?? []) carryWithLaunch(change, id)
    if (plan.outputFile) applyFact(change, { type: 'side_file', file: { path: plan.outputFile, role: 'terminal' } })
    return true
  })
  if (!isWanted) return
  const { url, token, spool } = link.vigie
  const PATH = [binFolder(app.home), program.env.PATH].filter(Boolean).join(delimiter)
  const env = {
    ...program.env,
    ...plan.env,
    PATH,
    VIGIE_URL: url,
    VIGIE_TOKEN: token,
    VIGIE_SPOOL: spool,
    VIGIE_TASK: task.id,
  }
  const files = { startedFile: startedFile(app, task.id, run), ...(plan.outputFile && { outputFile: plan.outputFile }) }
  await app.tmux.start({ name: sessionName(task.id), cwd: task.workplace.path, command: plan.command, env, ...files })
}

export function launch(app: App, id: string): Promise<void> {
  return inTurn(id, async () => {
    const task = await readTask(app, id)
    const { run, phase } = task.session
    if (!isLaunching(task, run)) return
    try {
      if (phase === 'preparing') {
        await app.tmux.stop(sessionName(id))
        await catchUp(app, id)
        const guard = await guardSettings(app, task.workplace)
        const found = await prepareWorkplace(app, task)
        await changeTask(app, id, (change) => {
          workplaceReady(change, found)
          guardConfigured(change, guard)
        })
      }
      if (!(await hasStarted(app, id, run))) await startProcess(app, await readTask(app, id), run)
    } catch (error) {
      // A launch cut by the server's own stop, or by an outage, has not failed: it runs again.
      if (app.closing.aborted || outageOf(error, app.home)) throw error
      if (!(error instanceof Refusal)) app.log.error({ err: error, task: id }, 'a launch failed')
      const why = error instanceof Refusal ? error.text : text('fault', { error: String(error) })
      await changeTask(app, id, (change) =>
        launchFailed(change, run, why, error instanceof SetupFailure ? error.output : null),
      )
    }
  })
}

/** No hook fires before the start-up dialogs are answered, so the screen is the only witness. No key is ever sent. */
export async function watchStart(app: App, id: string): Promise<EffectOutcome> {
  await app.jobs.finished(id, 'launch')
  const task = await readTask(app, id)
  const { startupDialog } = adapterOf(task.agent)
  const pane = await app.tmux.pane(sessionName(id))
  await notePane(app, task, pane)
  if (task.session.phase !== 'starting') return
  if (pane && !pane.dead) {
    if (!startupDialog) return void (await changeTask(app, id, sessionReady))
    const screen = await app.tmux.screen(sessionName(id))
    const dialog = startupDialog(screen)
    const title = text('ask_startup_dialog', { dialog: dialog ?? '' })
    const isNew =
      !task.session.stalled ||
      task.asks.some((ask) => ask.cause.type === 'startup' && ask.title.params.dialog !== dialog)
    if (dialog && isNew) await changeTask(app, id, (change) => startStalled(change, title, lastLines(screen)))
  }
  return { againInMs: task.session.stalled ? STALLED_LOOK_MS : STARTUP_LOOK_MS }
}

export function stop(app: App, id: string): Promise<void> {
  return inTurn(id, async () => {
    const { session } = await readTask(app, id)
    if (!session.stopping) return
    await app.tmux.stop(sessionName(id))
    await catchUp(app, id)
    await changeTask(app, id, (change) => {
      if (change.unit.session.run === session.run) closeSession(change, { why: text('closed_stopped'), lost: false })
    })
  })
}

async function removeOrSayWhy(worktree: Parameters<typeof removeWorktreeIfSafe>[0]): Promise<Text | null> {
  try {
    const outcome = await removeWorktreeIfSafe(worktree)
    return outcome.removed ? null : outcome.why
  } catch (error) {
    if (error instanceof Refusal) return error.text
    throw error
  }
}

export function cleanUp(app: App, id: string): Promise<void> {
  return inTurn(id, async () => {
    const { ending, session, workplace } = await readTask(app, id)
    if (!ending || session.phase !== 'closed') return
    await app.tmux.stop(sessionName(id))
    await rm(sessionFolder(app.home, id), { recursive: true, force: true })
    const { kind, state, root, path, branch, base } = workplace
    if (kind === 'shared') return changeTask(app, id, (change) => worktreeKept(change, text('worktree_kept_shared')))
    if (kind !== 'own' || !root || !branch || !base) return
    for (const earlier of workplace.earlier ?? []) {
      const why = await removeOrSayWhy({ root, base, ...earlier })
      await changeTask(app, id, (change) => earlierWorktreeSeen(change, earlier.path, why))
    }
    if (state !== 'ready') return
    const why = await removeOrSayWhy({ root, path, branch, base })
    await changeTask(app, id, (change) => (why ? worktreeKept(change, why) : worktreeRemoved(change)))
  })
}
