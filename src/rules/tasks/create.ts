import { beginChange, type Circumstances, record } from '../change.ts'
import { notFollowedYet } from '../following/following.ts'
import { defaultGuard } from '../guard/acts.ts'
import { queueMessage } from '../messages/queue.ts'
import { Refusal } from '../refusal.ts'
import { headline, text, verbatim } from '../text/text.ts'
import { dependencyChanged } from './dependencies.ts'
import type { AgentTraits, Task, TaskChange, Workplace } from './task.ts'

type Identity = Pick<Task, 'id' | 'title' | 'prompt' | 'repo' | 'agent' | 'traits' | 'owner' | 'host' | 'workplace'>

export type Launch = Identity &
  Pick<Task, 'model' | 'plan' | 'autonomy' | 'dueAt'> & {
    dependencies: Task[]
    parent?: Task | null
    goal?: Task['goal']
    issue?: string | null
    mayMergeAndDeploy?: boolean
  }

export function titleOf(prompt: string): string {
  return headline(prompt, 72)
}

/** ASCII, so that it is valid in git, tmux and any locale. The id keeps it distinct when the title gives nothing. */
export function folderName(id: string, title: string): string {
  const words =
    title
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  const slug = words.join('-').slice(0, 32).replace(/-$/, '')
  return slug ? `${slug}-${id}` : id
}

export function plannedWorktree(place: { path: string; root: string; branch: string; base: string }): Workplace {
  return { kind: 'own', ...place, baseCommit: null, state: 'planned', keptBecause: null }
}

export function sharedWorkplace(root: string, base: string): Workplace {
  return { kind: 'shared', path: root, root, branch: null, base, baseCommit: null, state: 'planned', keptBecause: null }
}

export function requireTraits(
  { agent, plan, autonomy, model }: Pick<Task, 'agent' | 'plan' | 'autonomy' | 'model'>,
  traits: AgentTraits,
): void {
  if (plan && !traits.plan) throw new Refusal('invalid', 'agent_cannot_plan', { agent })
  if (autonomy !== 'default' && !traits.autonomy) throw new Refusal('invalid', 'agent_has_no_autonomy', { agent })
  if (model && !traits.model) throw new Refusal('invalid', 'agent_has_no_model', { agent })
}

export function createTask(launch: Launch, circumstances: Circumstances): TaskChange {
  requireTraits(launch, launch.traits)
  const { dependencies, parent = null, issue = null, mayMergeAndDeploy = false, ...fields } = launch
  const change = beginChange({ ...blankTask(fields, circumstances.now), ...fields }, circumstances)
  if (circumstances.policy.manager !== 'off') change.unit.control = 'manager'
  change.unit.dependsOn = dependencies.map(({ id }) => id)
  change.unit.waitingFor = dependencies.map(({ id, title }) => ({ id, title }))
  record(change, text('journal_created', { agent: launch.agent }))
  queueMessage(change, { purpose: 'prompt', body: verbatim(launch.prompt) })
  for (const dependency of dependencies) dependencyChanged(change, dependency)
  Object.assign(change.unit, { issue, parent: parent?.id ?? null, guard: defaultGuard(mayMergeAndDeploy) })
  if (mayMergeAndDeploy) record(change, text('journal_trusted'))
  if (parent?.workplace.state === 'planned') change.unit.waitingFor.push({ id: parent.id, title: parent.title })
  return change
}

export function blankTask(identity: Identity, now: number): Task {
  return {
    ...identity,
    model: null,
    plan: false,
    autonomy: 'default',
    createdAt: now,
    dueAt: null,
    issue: null,
    parent: null,
    goal: null,
    subtasks: [],
    dependsOn: [],
    waitingFor: [],
    readOnly: false,
    absorbed: [],
    attempt: 1,
    checkpoints: [],
    amendments: [],
    holding: [],
    guard: defaultGuard(false),
    session: {
      phase: 'queued',
      since: now,
      run: 0,
      pid: null,
      absentSince: null,
      lookAt: null,
      stopping: false,
      stalled: false,
      followsOwnExit: false,
      closing: null,
    },
    conversation: null,
    sideFiles: [],
    transcriptProblem: null,
    transcriptDueAt: null,
    turn: { open: false, changedAt: 0, pushedAt: 0 },
    wroteAt: null,
    typedAt: null,
    background: [],
    mode: { current: null, approvedInTerminal: false },
    dialogs: [],
    closedDialogs: [],
    tokens: 0,
    budgetRaises: 0,
    budgetAskedFor: null,
    apiFailure: null,
    resumedAtReset: false,
    control: 'human',
    following: notFollowedYet(),
    controlAskedFor: null,
    attendedAt: now,
    askCount: 0,
    asks: [],
    messageCount: 0,
    messages: [],
    reportIds: [],
    steps: [],
    planText: null,
    milestone: null,
    files: [],
    tickets: [],
    finish: null,
    round: 0,
    certifying: false,
    certificate: null,
    refusals: 0,
    head: null,
    prs: [],
    prCount: 0,
    claimedPrs: [],
    unlinkedPrs: [],
    publishing: false,
    forgeProblem: null,
    accepted: null,
    ending: null,
    revisit: null,
    hostSilentSince: null,
    endAnnounced: false,
    cleanedUp: false,
    status: { label: 'queued', why: text('why_waits_slot'), since: now },
  }
}
