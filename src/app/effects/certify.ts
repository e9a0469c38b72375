import { evidenceGathered } from '../../rules/certificates/certification.ts'
import type { Evidence } from '../../rules/certificates/check.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { hasUnripeTicket } from '../../rules/waves/task-tickets.ts'
import type { EffectOutcome } from '../../store/job-queue.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { isHosted } from '../hosting.ts'
import { readTask } from '../read-task.ts'
import { repoSettings } from '../repos.ts'
import { lookAtPrs } from '../sensors/hosted-prs.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { gatherEvidence } from './evidence.ts'
import { atNextRound } from './prs.ts'

const PROOF_LOOK_MS = 200

/** The transcript may lag behind a quick finish. The wait ends when the message is proven, or given up on. */
function awaitsProof({ messages, finish }: Task): boolean {
  return messages.some(
    ({ purpose, status, send }) =>
      purpose === 'amendment' &&
      status === 'waiting' &&
      send?.stage === 'complete' &&
      send.startedAt <= (finish?.at ?? 0),
  )
}

export async function certify(app: App, id: string): Promise<EffectOutcome> {
  await catchUp(app, id)
  const task = await readTask(app, id)
  // A ticket that ripens, or not, starts the certification again.
  if (!task.certifying || hasUnripeTicket(task)) return
  if (awaitsProof(task)) return { againInMs: PROOF_LOOK_MS }
  // An outage is not the agent's fault, so the verdict waits for the forge.
  if (await lookAtPrs(app, id)) return atNextRound(app)
  const { root } = task.workplace
  try {
    const settings = root && !task.parent ? await repoSettings(root) : null
    const evidence = await gatherEvidence(app, task, settings?.verify ?? null)
    const forge = root && (await isHosted(app, root)) ? 'github' : 'local'
    await changeTask(app, id, (change) =>
      evidenceGathered(change, task.round, evidence, settings?.openPr ?? false, forge),
    )
  } catch (error) {
    if (!(error instanceof Refusal) || app.closing.aborted) throw error
    const evidence: Evidence = { branch: null, files: [], verify: { state: 'not_set' }, problem: error.text }
    await changeTask(app, id, (change) => evidenceGathered(change, task.round, evidence, false))
  }
}
