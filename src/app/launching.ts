import { randomInt } from 'node:crypto'
import { inspectRepository, resolveBase } from '../host/repository.ts'
import type { Actor } from '../rules/actor.ts'
import type { Autonomy } from '../rules/facts.ts'
import type { Goal } from '../rules/goals/goal.ts'
import { quoted } from '../rules/prs/feedback.ts'
import { Refusal } from '../rules/refusal.ts'
import { createTask, folderName, plannedWorktree, sharedWorkplace, titleOf } from '../rules/tasks/create.ts'
import { addSubtask, hasRoomForSubtasks } from '../rules/tasks/subtasks.ts'
import type { Task } from '../rules/tasks/task.ts'
import { headline, text } from '../rules/text/text.ts'
import { inWords } from '../rules/text/words.ts'
import type { Repo } from '../store/records.ts'
import { loadTask } from '../store/units.ts'
import { defaultAgentName, installedAgent } from './agents.ts'
import type { App } from './app.ts'
import { lineageOf } from './family.ts'
import { membershipFor, readGoal } from './goals/goals.ts'
import { orRefuse, placeOf } from './hosting.ts'
import { timeOf, withinMessageLimit } from './operations/operation.ts'
import { worktreePath } from './paths.ts'
import { readTask } from './read-task.ts'
import { repoNamed, repoSettings } from './repos.ts'
import { applyToTask, circumstances, saveChange, type Transaction, taskIn } from './transaction.ts'

const ID_LETTERS = 'bcdfghjkmnpqrstvwxz'
const ID_CHARACTERS = `${ID_LETTERS}23456789`
const ID_LENGTH = 6
const MAX_SUBTASK_DEPTH = 3
const ISSUE_CHARACTERS = 30_000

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

/** A prompt that is only an issue's URL or number stands for that issue. Anyone may have written it, so it is quoted. */
async function issueOf(
  app: App,
  repo: Repo,
  prompt: string,
): Promise<{ title: string; url: string; prompt: string } | null> {
  const link = app.hosted.parseLink(prompt.trim())
  const bareNumber = /^#?(\d{1,9})$/.exec(prompt.trim())?.[1]
  const place = link?.kind === 'issue' || bareNumber ? await placeOf(app, repo.path) : null
  if (!place) return null
  const key = link ?? { repo: place.target, number: Number(bareNumber) }
  if (![place.target, place.source].includes(key.repo))
    throw new Refusal('invalid', 'issue_other_repo', { name: repo.name })
  const { title, body, url } = await app.hosted.readIssue({ repo: key.repo, number: key.number })
  const quote = quoted(`${title}\n\n${body}`, ISSUE_CHARACTERS)
  return { title, url, prompt: inWords(text('prompt_from_issue', { number: String(key.number), url, quote })) }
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
  const repo = await repoNamed(app, repoName)
  const { name: agent, adapter } = await installedAgent(
    app,
    request.agent ?? parent?.agent ?? goal?.agent ?? (await defaultAgentName(app)),
  )
  const { root } = await inspectRepository(repo.path)
  const issue = await orRefuse(issueOf(app, repo, withinMessageLimit(app, request.prompt)))
  const prompt = issue?.prompt ?? request.prompt
  const limit = adapter.maxPromptBytes ?? Infinity
  if (Buffer.byteLength(prompt) > limit) throw new Refusal('too_large', 'prompt_too_large', { agent, limit })
  const settings = await repoSettings(root)
  const isShared = parent ? parent.workplace.kind === 'shared' : !goal && settings.checkout === 'shared'
  const base = parent?.workplace.branch ?? goal?.branch ?? (await resolveBase(root, settings.base)).base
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
      ...{ repo: repo.name, traits: adapter.traits, host: app.host, parent: currentParent, issue: issue?.url ?? null },
      dueAt: request.dueAt === undefined ? null : timeOf(request.dueAt),
      workplace: isShared
        ? sharedWorkplace(root, base)
        : plannedWorktree({ path: worktreePath(app.home, folder), root, branch: `vigie/${folder}`, base }),
      goal: goal && (await membershipFor(transaction, goal.id, actor, request)),
    }
    await saveChange(transaction, null, createTask(launch, circumstances(transaction, actor)))
    return id
  }
}
