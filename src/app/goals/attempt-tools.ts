import * as z from 'zod'
import { branchHead, findCommit, isAncestor } from '../../host/refs.ts'
import { record } from '../../rules/change.ts'
import { managersWords } from '../../rules/following/words.ts'
import type { GoalTask, Membership } from '../../rules/goals/membership.ts'
import { restartTask } from '../../rules/goals/steering.ts'
import { Refusal } from '../../rules/refusal.ts'
import { type Text, text, verbatim } from '../../rules/text/text.ts'
import { adapterOf } from '../agents.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { passGate } from '../manager/gate.ts'
import { managerTool } from '../manager/tool.ts'
import { onHost } from '../nodes/calls.ts'
import { words } from '../operations/operation.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { commitInput } from './completing.ts'
import { withLimits } from './enqueue-tool.ts'
import { goalIn, readGoal } from './goals.ts'
import { type GoalCall, ofTask, onOwnGoal, taskNamed, tasksInReach } from './tool-calls.ts'

const STARTS = ['checkpoint', 'branch', 'goal'] as const

type Start = (typeof STARTS)[number]

const ofAttempt = ofTask.extend({
  attempt: z.number().int().min(1).describe('The attempt that stopped'),
  from: z
    .enum(STARTS)
    .default('checkpoint')
    .describe(
      'Or the task’s `branch` as it is now, or afresh from the `goal`’s branch, keeping the earlier work aside',
    ),
  commit: commitInput.optional().describe('The commit that you expect it to start from'),
})

/** Where the next attempt can start, and at which commit. One that never had a worktree has lost nothing. */
async function startsOf({ workplace, checkpoints }: GoalTask): Promise<Map<Start, string | null>> {
  const { root, branch, base, state } = workplace
  if (!root || !branch || !base) return new Map()
  const goalHead = await branchHead(root, base)
  if (state === 'planned') return new Map(STARTS.map((start) => [start, goalHead]))
  const starts = new Map<Start, string | null>()
  const head = await branchHead(root, branch)
  const checkpoint = checkpoints.at(-1)
  // Its commit is read a moment after the stop.
  const kept = checkpoint && (await findCommit(root, checkpoint.commit ?? head ?? ''))
  if (kept && head && (await isAncestor(root, kept, head))) starts.set('checkpoint', kept)
  if (head) starts.set('branch', head)
  return starts.set('goal', goalHead)
}

async function requireStartHere(_: App, task: GoalTask, from: Start, expected: string | null): Promise<void> {
  const starts = await startsOf(task)
  if (starts.has(from) && (expected === null || starts.get(from)?.startsWith(expected))) return
  const items = [...starts].map(([start, commit]) =>
    text(`goal_start_${start}`, { commit: commit ?? text('goal_unknown') }),
  )
  throw new Refusal('conflict', 'goal_start_unusable', { from, items })
}

const requireStart = onHost('requireStart', requireStartHere, (_, { host }) => host)

async function restart(
  call: GoalCall,
  { goal: id, task: name, attempt, from, commit }: z.output<typeof ofAttempt>,
  next: Pick<NonNullable<Membership['restart']>, 'prompt' | 'note'>,
  logged: (title: string) => [entry: Text, evidence: Text | null],
): Promise<string> {
  const { app } = call
  const task = taskNamed(await tasksInReach(call, app.store.db, id), name)
  if (attempt < task.attempt)
    return `Attempt ${task.attempt} at task ${task.id} was already asked for. Nothing changed.`
  const limit = adapterOf(task.agent).maxPromptBytes ?? Infinity
  if (Buffer.byteLength(next.prompt ?? '') > limit)
    throw new Refusal('too_large', 'prompt_too_large', { agent: task.agent, limit })
  if (task.goal.stop) await requireStart(app, task, from, commit ?? null)
  await catchUp(app, task.id)
  await decide(app, async (transaction) => {
    await tasksInReach(call, transaction.writing.db, id)
    const goal = await goalIn(transaction.writing.db, id)
    await passGate(transaction, call, task.id, (change) =>
      restartTask(change, attempt, { ...next, afresh: from === 'goal' }, goal),
    )
    await onOwnGoal(transaction, call, (change) => record(change, ...logged(task.title)))
  })
  return `Attempt ${attempt + 1} at task ${task.id} is on its way.`
}

export const attemptTools = [
  managerTool({
    name: 'requeue',
    summary:
      'Continue a stopped task whose work is usable: an outside cause, a limit or a failed integration stopped it. Its agent keeps its conversation, and is told why it stopped.',
    lanes: ['goal'],
    input: ofAttempt.extend({ note: words.max(4000).optional().describe('What its agent should also know') }),
    handle(call, { note: said, ...named }) {
      const note = said === undefined ? null : text('tell_managers_note', { words: managersWords(said) })
      return restart(call, named, { prompt: null, note }, (title) => [text('goal_log_requeue', { title }), note])
    },
  }),

  managerTool({
    name: 'retry',
    summary:
      'Give a stopped task new instructions, because the first were wrong. The same work, in a new conversation.',
    lanes: ['goal'],
    input: ofAttempt.extend({
      prompt: words.max(30_000).describe('The whole of its instructions, which replace the first'),
    }),
    async handle(call, { prompt, ...named }) {
      const next = { prompt: withLimits(await readGoal(call.app, call.turn.goalId), prompt), note: null }
      return restart(call, named, next, (title) => [text('goal_log_retry', { title }), verbatim(prompt)])
    },
  }),
]
