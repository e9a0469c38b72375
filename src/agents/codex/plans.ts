import { setTimeout } from 'node:timers/promises'
import type { AgentFact } from '../../rules/facts.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { DialogReply, Task } from '../../rules/tasks/task.ts'
import { text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { Live } from './live/live.ts'
import { followTerminal } from './live/terminal.ts'
import { inMode, isActive, startTurn, type Thread } from './live/threads.ts'
import { showsPlanDialog, showsPrompt } from './screen.ts'
import { PLAN_HANDED_ON } from './transcript/prompts.ts'

const SCREEN_LOOK_MS = 100
const SCREEN_LOOKS = 20
/** An approval also closes the dialog, and has this long to start its turn. */
const APPROVAL_WITHIN_MS = 5000

async function screenComesTo({ session }: Live, isShown: boolean): Promise<boolean> {
  for (let looks = 0; looks < SCREEN_LOOKS; looks++) {
    if (showsPlanDialog(await session.terminal.screen()) === isShown) return true
    await setTimeout(SCREEN_LOOK_MS)
  }
  return false
}

/** Returns false in copy mode, where no key is sent. It waits for the dialog to go, so that no second Esc follows. */
async function dismiss(live: Live): Promise<boolean> {
  try {
    await live.session.terminal.press('Escape')
  } catch (error) {
    if (error instanceof Refusal) return false
    throw error
  }
  await screenComesTo(live, false)
  return true
}

/** The dialog exists only in the terminal, which leaves it open after an answer from outside. Enter would approve again. */
export async function dismissAnsweredPlan(live: Live): Promise<void> {
  const { session } = live
  const isShown = showsPlanDialog(await session.terminal.screen())
  // A plan's line is written before its dialog shows, so a new plan is known by now.
  if (isShown) await session.catchUp()
  const { dialogs, transcriptProblem } = session.task()
  const mayBeLive = transcriptProblem !== null || dialogs.some(({ dialog }) => dialog.kind === 'plan')
  live.owesEsc = isShown && !mayBeLive && !(await dismiss(live))
}

/** A plan is answered by the next turn: outside Plan mode to approve it, inside to send it back. */
export async function answerPlan(live: Live, ref: string, reply: DialogReply): Promise<void> {
  const { session, answeredPlans } = live
  async function waitingThread(): Promise<Thread | null> {
    await followTerminal(live)
    await session.catchUp()
    const isPending = session.task().dialogs.some(({ dialog, gone }) => dialog.ref === ref && !gone)
    return isPending && live.thread && !isActive(live.thread) ? live.thread : null
  }
  if (answeredPlans.has(ref) || !(await waitingThread())) return

  // The Esc goes first: once the turn has started, one that missed the dialog would interrupt it.
  const isDismissed = (await screenComesTo(live, true)) && (await dismiss(live))
  const thread = await waitingThread()
  if (!thread) return
  answeredPlans.add(ref)
  const words = reply.granted
    ? (reply.managersWords ?? inWords(text('tell_plan_approved')))
    : (reply.words ?? inWords(text('tell_plan_refused')))
  await startTurn(live, thread.id, 'plan', words, inMode(thread, reply.granted ? 'default' : 'plan'))
  live.owesEsc = !isDismissed
}

/** Esc and "stay in Plan mode" tell nobody. Only the screen shows that the dialog has gone, with no turn to follow. */
export async function plansDeclined(live: Live, thread: Thread): Promise<AgentFact[]> {
  const { session, planSeen } = live
  const ref = session.task().dialogs.find(({ dialog, reply }) => dialog.kind === 'plan' && !reply)?.dialog.ref
  if (ref === undefined || isActive(thread)) return []
  const screen = await session.terminal.screen()
  const at = Date.now()
  if (showsPlanDialog(screen)) live.planSeen = { ref, missingSince: null }
  else if (planSeen?.ref === ref && showsPrompt(screen)) {
    planSeen.missingSince ??= at
    if (at - planSeen.missingSince >= APPROVAL_WITHIN_MS)
      return [{ type: 'dialog_closed', at, ref, outcome: { verdict: 'dropped', by: 'terminal', answers: [] } }]
  }
  return []
}

/** "Clear context and implement" approves a plan from another thread, which only that thread's first prompt shows. */
export function plansLeftBehind({ dialogs }: Task, { preview }: Thread): AgentFact[] {
  if (preview === '') return []
  const verdict = PLAN_HANDED_ON.test(preview) ? 'granted' : 'dropped'
  return dialogs
    .filter(({ dialog, gone }) => gone && dialog.kind === 'plan')
    .map(({ dialog: { ref } }) => ({
      type: 'dialog_closed',
      at: Date.now(),
      ref,
      outcome: { verdict, by: 'terminal', answers: [] },
    }))
}
