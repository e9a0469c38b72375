import * as z from 'zod'
import { isBranchName } from '../../host/refs.ts'
import { inspectRepository } from '../../host/repository.ts'
import type { Actor } from '../../rules/actor.ts'
import type { GoalChoices, GoalTerms } from '../../rules/goals/goal.ts'
import { blankGoal, registerGoal } from '../../rules/goals/lifecycle.ts'
import { Refusal } from '../../rules/refusal.ts'
import { folderName, titleOf } from '../../rules/tasks/create.ts'
import { headline } from '../../rules/text/text.ts'
import { loadUnit } from '../../store/other-units.ts'
import { listRepos } from '../../store/repos.ts'
import { defaultAgentName, installedAgent } from '../agents.ts'
import type { App } from '../app.ts'
import { startingCommit } from '../hosting.ts'
import { randomId } from '../launching.ts'
import { onHost } from '../nodes/calls.ts'
import { words } from '../operations/operation.ts'
import { repoNamed, repoSettings } from '../repos.ts'
import type { Transaction } from '../transaction.ts'
import { applyToUnit } from '../units/changes.ts'
import { goalKind } from './kind.ts'

export const statements = z.array(words.max(2000)).max(30)

export const termsInput = z.strictObject({
  title: words.optional().describe('Left out, the purpose’s first line'),
  purpose: words.max(8000).describe('The outcome, and why it is wanted'),
  outOfScope: statements.default([]),
  criteria: statements.min(1).describe('Acceptance criteria, each of which can be checked'),
  constraints: statements.default([]),
  repo: z.string(),
  target: z
    .string()
    .refine(isBranchName, 'must be a branch’s name')
    .optional()
    .describe('Left out, the repository’s base'),
})

type GivenChoices = { [Name in keyof GoalChoices]?: GoalChoices[Name] | undefined }

async function checkTermsHere(
  app: App,
  given: z.output<typeof termsInput>,
): Promise<{ terms: GoalTerms; host: string; root: string; baseCommit: string }> {
  const { purpose, outOfScope, criteria, constraints } = given
  const repo = await repoNamed(app, given.repo)
  const { root } = await inspectRepository(repo.path)
  if ((await repoSettings(root)).checkout === 'shared')
    throw new Refusal('invalid', 'goal_shared_checkout', { name: repo.name })
  const { base: target, commit: baseCommit } = await startingCommit(app, root, given.target)
  const title = given.title === undefined ? titleOf(purpose) : headline(given.title, 200)
  return {
    terms: { title, purpose, outOfScope, criteria, constraints, repo: repo.name, target },
    host: app.host,
    root,
    baseCommit,
  }
}

/** Refuses terms that no goal could start from, and fills in what they leave out. */
export const checkTerms = onHost(
  'checkTerms',
  checkTermsHere,
  async (app, { repo }) => (await repoNamed(app, repo)).host,
)

/** What is not given comes from the settings, where an autonomy only counts for an agent that has any. */
export async function checkChoices(app: App, given: GivenChoices): Promise<GoalChoices> {
  const { goals } = app.settings
  const { name: agent, adapter } = await installedAgent(app, given.agent ?? (await defaultAgentName(app)))
  const { model = null, autoRun = goals.autoRun, mainMerge = goals.mainMerge } = given
  const autonomy = given.autonomy ?? (adapter.traits.autonomy ? goals.autonomy : 'default')
  if (autonomy !== 'default' && !adapter.traits.autonomy)
    throw new Refusal('invalid', 'agent_has_no_autonomy', { agent })
  if (model && !adapter.traits.model) throw new Refusal('invalid', 'agent_has_no_model', { agent })
  return { agent, model, autonomy, autoRun, mainMerge }
}

/** Checks all that can be checked outside the database. Returns the step that makes the goal, and gives its id. */
export async function planGoal(
  app: App,
  given: z.output<typeof termsInput> & GivenChoices,
  actor: Extract<Actor, { kind: 'person' }>,
): Promise<(transaction: Transaction) => Promise<string>> {
  const { terms, host, root, baseCommit } = await checkTerms(app, given)
  const choices = await checkChoices(app, given)
  return async (transaction) => {
    const { db } = transaction.writing
    if (!(await listRepos(db)).some(({ name }) => name === terms.repo))
      throw new Refusal('missing', 'repo_not_found', { name: terms.repo })
    let suffix = randomId()
    while (await loadUnit(db, goalKind.name, `goal-${suffix}`)) suffix = randomId()
    const place = {
      id: `goal-${suffix}`,
      branch: `vigie/goal-${folderName(suffix, terms.title)}`,
      host,
      root,
      baseCommit,
    }
    const goal = blankGoal({ ...terms, ...choices, ...place, owner: actor.id }, app.clock.now())
    await applyToUnit(transaction, goalKind, goal, actor, registerGoal)
    return goal.id
  }
}
