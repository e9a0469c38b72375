import { git, lines } from '../../host/git.ts'
import { branchHead, findCommit, isAncestor } from '../../host/refs.ts'
import type { Goal } from '../../rules/goals/goal.ts'
import type { GoalTask } from '../../rules/goals/membership.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import { type Text, text } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { onHost } from '../nodes/calls.ts'

interface Integration {
  state: 'integrated' | 'not_integrated' | 'unknown'
  why: Text
  /** The head of the task's branch. */
  commit: string | null
}

export interface GoalBranch {
  /** Null when git cannot say. */
  head: string | null
  tasks: (GoalTask & { integration: Integration })[]
}

/** The heads of those branches, by ref. */
async function headsOf(root: string, refs: string[], ...filter: string[]): Promise<Map<string, string>> {
  const listed =
    refs.length > 0 ? await git(root, ['for-each-ref', '--format=%(refname) %(objectname)', ...filter, ...refs]) : ''
  return new Map(lines(listed).map((line) => line.split(' ') as [string, string]))
}

function whyNot({ goal, ending }: GoalTask): Text {
  if (goal.stop?.cause === 'integration') return goal.stop.why
  if (goal.integrating) return text('integration_waits')
  if (ending) return text(ending.kind === 'done' ? 'integration_later_commits' : 'integration_abandoned')
  return text('integration_not_certified')
}

function judge(task: GoalTask, commit: string, isHeld: boolean): Integration {
  const { goal, ending } = task
  if (!isHeld) return { state: 'not_integrated', why: whyNot(task), commit }
  if (goal.integrated)
    return { state: 'integrated', why: text('integration_held', { commit: shortHash(commit) }), commit }
  if (ending?.kind === 'done') return { state: 'integrated', why: text('integration_nothing'), commit }
  return {
    state: 'not_integrated',
    why: text(goal.integrating ? 'integration_waits' : 'integration_no_commit'),
    commit,
  }
}

async function readIntegrations(_: App, { host, root, branch }: Goal, tasks: GoalTask[]): Promise<GoalBranch> {
  const head = await branchHead(root, branch)
  if (!head) throw new Refusal('missing', 'branch_gone', { branch, root })
  const refOf = ({ workplace }: GoalTask): string => `refs/heads/${workplace.branch}`
  const [heads, held] = await Promise.all([
    headsOf(root, tasks.map(refOf)),
    headsOf(root, tasks.map(refOf), `--merged=${head}`),
  ])
  async function integrationOf(task: GoalTask): Promise<Integration> {
    const commit = heads.get(refOf(task))
    if (task.workplace.state === 'planned')
      return { state: 'not_integrated', why: text('integration_not_started'), commit: null }
    // Another node's branch is only fetched to be integrated.
    if (task.host !== host && !task.goal.integrated && !task.ending)
      return { state: 'not_integrated', why: whyNot(task), commit: task.head }
    if (commit) return judge(task, commit, held.has(refOf(task)))
    const last = task.goal.integrated && (await findCommit(root, task.goal.integrated))
    if (last && head && (await isAncestor(root, last, head))) return judge(task, last, true)
    return { state: 'unknown', why: text('branch_gone', { branch: task.workplace.branch ?? '', root }), commit: null }
  }
  return {
    head,
    tasks: await Promise.all(tasks.map(async (task) => ({ ...task, integration: await integrationOf(task) }))),
  }
}

const readOnHost = onHost('readGoalBranch', readIntegrations, (_, { host }) => host)

/** Where the goal's branch and each of its tasks stand, read from git and never from what was recorded. */
export function readGoalBranch(app: App, goal: Goal, tasks: GoalTask[]): Promise<GoalBranch> {
  return readOnHost(app, goal, tasks).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error
    const integration = { state: 'unknown', why: error.text, commit: null } as const
    return { head: null, tasks: tasks.map((task) => ({ ...task, integration })) }
  })
}
