import type { EffectKind } from '../../rules/change.ts'
import { giveUpOnProof } from '../../rules/messages/delivery.ts'
import { giveUpOnReplies } from '../../rules/tasks/settle.ts'
import type { EffectOutcome } from '../../store/job-queue.ts'
import { adapterOf } from '../agents.ts'
import type { App } from '../app.ts'
import { carryOut } from '../chat/carry-out.ts'
import { takeChatTurn } from '../chat/take-turn.ts'
import { changeTask } from '../decide.ts'
import { integrate } from '../goals/integrate.ts'
import { advancePr } from '../goals/pr-effect.ts'
import { takeGoalTurn } from '../goals/turn.ts'
import { follow } from '../manager/background/follow.ts'
import { patrol } from '../manager/background/patrol.ts'
import { sendDispatches } from '../notices/sending.ts'
import { readTask } from '../read-task.ts'
import { lookAtBranch, readCheckpointCommit } from '../sensors/branches.ts'
import { lookAtSession } from '../sensors/sessions.ts'
import { sessionLink } from '../session-link.ts'
import { checkTickets } from '../waves/deposits.ts'
import { runWaves, writeEntries } from '../waves/effects.ts'
import { certify } from './certify.ts'
import { DELIVERY_RETRY_MS, deliverNext } from './deliver.ts'
import { merge, publish, readPrs, readRemarks } from './prs.ts'
import { cleanUp, launch, stop, watchStart } from './session.ts'
import { clearAbsorbed, stopStraySessions } from './strays.ts'

async function look(app: App, id: string): Promise<void> {
  await lookAtSession(app, id)
  await changeTask(app, id, (change) => {
    giveUpOnProof(change)
    giveUpOnReplies(change)
  })
}

async function deliver(app: App, id: string): Promise<EffectOutcome> {
  const againInMs = await deliverNext(app, sessionLink(app, await readTask(app, id)), false)
  return againInMs === null ? undefined : { againInMs }
}

async function answerDialog(app: App, id: string): Promise<EffectOutcome> {
  const link = sessionLink(app, await readTask(app, id))
  const answer = adapterOf(link.task().agent).answerDialog
  if (!answer) return
  await link.catchUp()
  const answered = (await readTask(app, id)).dialogs.filter(({ reply, gone }) => reply && !gone)
  for (const pending of answered) await answer(link, pending)
  return answered.length > 0 ? { againInMs: DELIVERY_RETRY_MS } : undefined
}

type Run = (app: App, subject: string) => Promise<EffectOutcome>

function once(...steps: ((app: App, taskId: string) => Promise<unknown>)[]): Run {
  return async (app, taskId) => {
    for (const step of steps) await step(app, taskId)
    return undefined
  }
}

export const effects: Record<EffectKind, Run> = {
  launch: once(launch),
  watch_start: watchStart,
  look: once(look),
  deliver,
  answer_dialog: answerDialog,
  certify,
  publish,
  read_prs: readPrs,
  read_remarks: once(readRemarks),
  checkpoint: once(readCheckpointCommit),
  read_branch: once(lookAtBranch),
  merge: once(merge),
  dispatch: sendDispatches,
  follow: once(follow),
  patrol: once(patrol),
  integrate: once(integrate),
  goal_pr: advancePr,
  goal_turn: once(takeGoalTurn),
  stop: once(stop, stopStraySessions),
  clean_up: once(clearAbsorbed, cleanUp),
  chat_turn: once(takeChatTurn),
  carry_out: once(carryOut),
  wave: once(runWaves),
  check_tickets: once(checkTickets),
  write_entries: once(writeEntries),
}
