import { randomInt } from 'node:crypto'
import type { Actor } from '../rules/actor.ts'
import type { Autonomy } from '../rules/facts.ts'
import type { Goal } from '../rules/goals/goal.ts'
import { Refusal } from '../rules/refusal.ts'
import { createTask, folderName, plannedWorktree, sharedWorkplace, titleOf } from '../rules/tasks/create.ts'
import { addSubtask, hasRoomForSubtasks } from '../rules/tasks/subtasks.ts'
import type { Task } from '../rules/tasks/task.ts'
import { headline } from '../rules/text/text.ts'
import { loadTask } from '../store/tasks.ts'
import { adapterOf } from './agents.ts'
import type { App } from './app.ts'
import { membershipFor, readGoal } from './goals/goals.ts'
import { timeOf, withinMessageLimit } from './operations/operation.ts'
import { worktreePath } from './paths.ts'
import { readTask } from './read-task.ts'
import { lineageOf } from './tasks/family.ts'
import { surveyLaunch } from './tasks/launch-survey.ts'
import { applyToTask, circumstances, saveChange, type Transaction, taskIn } from './transaction.ts'

const ID_LETTERS = 'bcdfghjkmnpqrstvwxz'
const ID_CHARACTERS = `${ID_LETTERS}23456789`
const ID_LENGTH = 6
const MAX_SUBTASK_DEPTH = 3

export interface LaunchRequest {
  prompt: string
  repo?: string | undefined
  title?: string | undefined
  agent?: string | undefined
  model?: string | undefined
  plan: boolean
  autonomy: Autonomy
  mayMergeAndDeploy: boolean
  dueAt?: string | undefined
  dependsOn: string[]
  parent?: string | undefined
  goal?: string | undefined
  /** Its name in the goal. */
  key?: string
}

export function randomId(): string {
  const alphabets = [ID_LETTERS, ...Array<string>(ID_LENGTH - 1).fill(ID_CHARACTERS)]
  return alphabets.map((alphabet) => alphabet[randomInt(alphabet.length)]).join('')
}

/** Random rather than counted, so that two workspaces on one repository never claim the same branch. */
export async function freshTaskId({ writing }: Transaction): Promise<string> {
  for (;;) {
    const id = randomId()
    if (!(await loadTask(writing.db, id))) return id
  }
}

async function parentOf(app: App, { parent: id, repo, dependsOn }: LaunchRequest): Promise<Task | null> {
  if (id === undefined) return null
  const parent = await readTask(app, id)
  const lineage = await lineageOf(app, parent)
  if (parent.repo === null || !hasRoomForSubtasks(parent)) throw new Refusal('conflict', 'subtask_no_branch')
  if (repo !== undefined && repo !== parent.repo)
    throw new Refusal('invalid', 'subtask_other_repo', { name: parent.repo })
  if (lineage.length > MAX_SUBTASK_DEPTH)
    throw new Refusal('conflict', 'subtasks_too_deep', { limit: MAX_SUBTASK_DEPTH })
  if (lineage.some((task) => dependsOn.includes(task.id))) throw new Refusal('invalid', 'subtask_waits_on_parent')
  return parent
}

/** A subtask is in its parent's goal. */
async function goalOf(app: App, { goal: named, repo }: LaunchRequest, parent: Task | null): Promise<Goal | null> {
  const id = parent ? parent.goal?.id : named
  if (named !== undefined && named !== id) throw new Refusal('invalid', 'subtask_other_goal')
  const goal = id === undefined ? null : await readGoal(app, id)
  if (goal && repo !== undefined && repo !== goal.repo)
    throw new Refusal('invalid', 'goal_other_repo', { name: goal.repo })
  return goal
}

/** Checks all that can be checked outside the database. Returns the step that makes the task, and gives its id. */
export async function planLaunch(
  app: App,
  request: LaunchRequest,
  owner: string,
  actor: Actor,
): Promise<(transaction: Transaction, alsoAfter?: string[]) => Promise<string>> {
  const parent = await parentOf(app, request)
  const goal = await goalOf(app, request, parent)
  const repoName = parent?.repo ?? goal?.repo ?? request.repo
  if (repoName === undefined) throw new Refusal('invalid', 'input_invalid', { problem: 'repo: is required' })
  const wanted = {
    repo: repoName,
    agent: request.agent ?? parent?.agent ?? goal?.agent,
    prompt: withinMessageLimit(app, request.prompt),
  }
  const survey = await surveyLaunch(app, {
    ...wanted,
    host: parent?.host,
    base: parent?.workplace.branch ?? goal?.branch,
  })
  const { host, home, root, base, agent, issue } = survey
  const adapter = adapterOf(agent)
  const prompt = issue?.prompt ?? request.prompt
  const limit = adapter.maxPromptBytes ?? Infinity
  if (Buffer.byteLength(prompt) > limit) throw new Refusal('too_large', 'prompt_too_large', { agent, limit })
  const isShared = parent ? parent.workplace.kind === 'shared' : !goal && survey.isShared
  const named = request.title ?? issue?.title
  const title = named === undefined ? titleOf(prompt) : headline(named, 200)

  return async (transaction, alsoAfter = []) => {
    const id = await freshTaskId(transaction)
    const folder = folderName(id, title)
    const dependencies: Task[] = []
    for (const dependency of new Set([...request.dependsOn, ...alsoAfter]))
      dependencies.push(await taskIn(transaction, dependency))
    const currentParent = parent && (await taskIn(transaction, parent.id))
    if (currentParent)
      await applyToTask(transaction, currentParent, actor, (change) => addSubtask(change, { id, title }))
    const { plan, autonomy, model = null, mayMergeAndDeploy } = request
    const launch = {
      ...{ id, title, prompt, agent, dependencies, owner, model, plan, autonomy, mayMergeAndDeploy },
      ...{ repo: repoName, traits: adapter.traits, host, parent: currentParent, issue: issue?.url ?? null },
      dueAt: request.dueAt === undefined ? null : timeOf(request.dueAt),
      workplace: isShared
        ? sharedWorkplace(root, base)
        : plannedWorktree({ path: worktreePath(home, folder), root, branch: `vigie/${folder}`, base }),
      goal: goal && (await membershipFor(transaction, goal.id, actor, request)),
    }
    await saveChange(transaction, null, createTask(launch, circumstances(transaction, actor)))
    return id
  }
}
