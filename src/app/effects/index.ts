import type { MergeOutcome } from '../../forge/forge.ts'
import type { EffectKind } from '../../rules/change.ts'
import { giveUpOnProof } from '../../rules/messages/delivery.ts'
import { mergeMade, mergeRefused } from '../../rules/prs/prs.ts'
import { Refusal } from '../../rules/refusal.ts'
import { giveUpOnReplies } from '../../rules/tasks/settle.ts'
import type { EffectOutcome } from '../../store/job-queue.ts'
import { adapterOf } from '../agents.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { readTask } from '../read-task.ts'
import { addressOf, lookAtBranch } from '../sensors/branches.ts'
import { lookAtSession } from '../sensors/sessions.ts'
import { sessionLink } from '../session-link.ts'
import { certify } from './certify.ts'
import { DELIVERY_RETRY_MS, deliverNext } from './deliver.ts'
import { cleanUp, launch, stop, watchStart } from './session.ts'

async function look(app: App, id: string): Promise<void> {
  await lookAtSession(app, id)
  await changeTask(app, id, (change) => {
    giveUpOnProof(change)
    giveUpOnReplies(change)
  })
}

async function deliver(app: App, id: string): Promise<EffectOutcome> {
  const isWaiting = await deliverNext(app, sessionLink(app, await readTask(app, id)), false)
  return isWaiting ? { againInMs: DELIVERY_RETRY_MS } : undefined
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

async function merge(app: App, id: string): Promise<void> {
  const task = await readTask(app, id)
  for (const pr of task.prs) {
    const head = pr.merging
    if (head === null) continue
    const outcome = await addressOf(app, task, pr)
      .then((address) => app.forge.merge(address, head, task.title))
      .catch((error: unknown): MergeOutcome => {
        if (error instanceof Refusal) return { merged: false, why: error.text }
        throw error
      })
    await changeTask(app, id, (change) =>
      outcome.merged ? mergeMade(change, pr.id, head, outcome.commit) : mergeRefused(change, pr.id, outcome.why),
    )
  }
}

type Run = (app: App, taskId: string) => Promise<EffectOutcome>

function once(effect: (app: App, taskId: string) => Promise<void>): Run {
  return (app, taskId) => effect(app, taskId).then(() => undefined)
}

export const effects: Record<EffectKind, Run> = {
  launch: once(launch),
  watch_start: watchStart,
  look: once(look),
  deliver,
  answer_dialog: answerDialog,
  certify: once(certify),
  read_branch: once(lookAtBranch),
  merge: once(merge),
  stop: once(stop),
  clean_up: once(cleanUp),
}
