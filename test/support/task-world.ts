import assert from 'node:assert/strict'
import { guardedActs } from '../../src/guard/index.ts'
import { type Actor, AGENT, MANAGER, SERVER } from '../../src/rules/actor.ts'
import { answerTaskAsk, closeTaskAsk, reopenTaskAsk } from '../../src/rules/asks/answers.ts'
import { type Ask, isOpen } from '../../src/rules/asks/ask.ts'
import { offerOf } from '../../src/rules/asks/offers.ts'
import { evidenceGathered, headRead } from '../../src/rules/certificates/certification.ts'
import type { BranchEvidence, Evidence } from '../../src/rules/certificates/check.ts'
import { beginChange, type EffectKind, type JournalEntry } from '../../src/rules/change.ts'
import type { AgentFact, Dialog, DialogOutcome } from '../../src/rules/facts.ts'
import { beginSend, completeSend, messageArrived, nextToSend } from '../../src/rules/messages/delivery.ts'
import { isUnsettled, type Message } from '../../src/rules/messages/message.ts'
import type { Notice } from '../../src/rules/notices/notice.ts'
import type { Policy } from '../../src/rules/policy.ts'
import { isUnmerged } from '../../src/rules/prs/pr.ts'
import { mergeMade, prRead } from '../../src/rules/prs/prs.ts'
import { Refusal } from '../../src/rules/refusal.ts'
import { adoptTask } from '../../src/rules/tasks/adoption.ts'
import { applyFact } from '../../src/rules/tasks/agent-facts.ts'
import { createTask, type Launch, plannedWorktree } from '../../src/rules/tasks/create.ts'
import { sessionExited } from '../../src/rules/tasks/exit.ts'
import { processStarting, sessionReady, startTask, workplaceReady } from '../../src/rules/tasks/launch.ts'
import { noticesOf } from '../../src/rules/tasks/notices.ts'
import { tellAgent } from '../../src/rules/tasks/person.ts'
import { type AgentAsk, reportAsk, reportFinish, reportMilestone } from '../../src/rules/tasks/reports.ts'
import { settleTask } from '../../src/rules/tasks/settle.ts'
import type { AgentTraits, Task, TaskChange } from '../../src/rules/tasks/task.ts'
import { verbatim } from '../../src/rules/text/text.ts'
import { inWords } from '../../src/rules/text/words.ts'
import { isLive } from '../../src/store/asks.ts'

export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR
export const START = Date.UTC(2026, 0, 1)
export const PERSON: Actor = { kind: 'person', id: 'owner' }

export const POLICY: Policy = {
  idleAfterMs: 3 * MINUTE,
  closedAfterMs: 3 * MINUTE,
  startWithinMs: 2 * MINUTE,
  backgroundWorkForMs: 30 * MINUTE,
  standBackForMs: 15 * MINUTE,
  planAskAfterMs: 5 * MINUTE,
  controlAskAfterMs: 30 * MINUTE,
  backToDoneAfterMs: 15 * MINUTE,
  cleanUpAfterMs: DAY,
  reopenForMs: DAY,
  proofWithinMs: 30 * SECOND,
  transcriptWithinMs: MINUTE,
  adoptedTurnSilentAfterMs: 30 * MINUTE,
  managerCapForMs: HOUR,
  consentWithinMs: MINUTE,
  patrolEveryMs: HOUR,
  joinWithinMs: 30 * SECOND,
  chatCards: 10,
  chatMessages: 20,
  longestPlan: 60_000,
  managerActs: 6,
  nudgesInARow: 3,
  rewordings: 2,
  maxRunning: 8,
  refusalsInARow: 3,
  tokenBudget: null,
  resumeAtReset: false,
  feedbackRounds: 3,
  goalAttempts: 3,
  goalTokenBudget: null,
  recoverWithinMs: 10 * MINUTE,
  goalPatrolEveryMs: 15 * MINUTE,
  mutedNotices: [],
  remindBeforeMs: HOUR,
  manager: 'off',
  findActs: guardedActs,
  waves: { size: 8, queuedTickets: 200, endOfDay: 18 * 60 },
}

const ABLE: AgentTraits = {
  transcript: true,
  plan: true,
  autonomy: true,
  model: true,
  dialogs: true,
  gate: true,
  subagents: true,
  resume: true,
}
export const COMMAND_AGENT: AgentTraits = {
  transcript: false,
  plan: false,
  autonomy: false,
  model: false,
  dialogs: false,
  gate: false,
  subagents: false,
  resume: false,
}

export const dialogs = {
  plan: (plan = '# Add a greeting', ref = 'plan'): Dialog => ({ kind: 'plan', ref, plan }),
  permission: (command = 'rm -r build', ref = 'permission'): Dialog => ({
    kind: 'permission',
    ref,
    tool: 'Bash',
    command,
    reason: null,
  }),
  question: (texts = ['Which colour?'], blocking = true, ref = 'question'): Dialog => ({
    kind: 'question',
    ref,
    blocking,
    questions: texts.map((text) => ({
      text,
      multiple: false,
      choices: ['Red', 'Blue'].map((label) => ({ label, description: '' })),
    })),
  }),
}

/** One commit on a clean branch, unless told otherwise. */
export function evidence(branch: Partial<BranchEvidence> = {}, rest: Partial<Evidence> = {}): Evidence {
  const { head = 'c1' } = branch
  const found = { head, commits: [{ hash: head, subject: 'Work' }], merged: false, dirty: [], onBranch: true }
  return { branch: { ...found, ...branch }, files: [], verify: { state: 'not_set' }, problem: null, ...rest }
}

/** The code of the refusal that the act meets, or null if it meets none. */
export function refusalOf(act: () => unknown): string | null {
  try {
    act()
    return null
  } catch (error) {
    if (error instanceof Refusal) return error.text.code
    throw error
  }
}

export interface WorldSetup extends Partial<Launch> {
  policy?: Partial<Policy>
  /** Makes it an adopted session that stands at these facts. */
  adopted?: AgentFact[]
}

function firstChange({ policy, adopted, ...given }: WorldSetup): TaskChange {
  const { id = 'task' } = given
  const circumstances = { now: START, actor: PERSON, policy: { ...POLICY, ...policy } }
  const workplace = plannedWorktree({ path: `/worktrees/${id}`, root: '/app', branch: `vigie/${id}`, base: 'main' })
  const words = {
    id,
    title: 'Greet',
    prompt: 'Add a greeting',
    repo: 'app',
    agent: 'any',
    owner: 'owner',
    host: 'here',
  }
  const identity = { ...words, traits: ABLE, workplace }
  if (adopted) {
    const found = { ...workplace, kind: 'found', state: 'ready' } as const
    return adoptTask(
      { ...identity, ...given, workplace: found, startedAt: START - HOUR, facts: adopted },
      circumstances,
    )
  }
  const defaults = { model: null, plan: false, autonomy: 'default' as const, dueAt: null, dependencies: [] }
  return createTask({ ...identity, ...defaults, ...given }, circumstances)
}

/** One task under the rules alone, kept between steps as the store keeps it, and checked after each. */
export function queuedTask(setup: WorldSetup = {}) {
  const first = firstChange(setup)
  const asks = new Map<string, Ask>()
  const messages = new Map<string, Message>()

  function commit(change: TaskChange) {
    const deadlineAt = settleTask(change)
    const task: Task = JSON.parse(JSON.stringify(change.unit))
    for (const ask of task.asks) asks.set(ask.id, ask)
    for (const message of task.messages) messages.set(message.id, message)
    world.task = { ...task, asks: task.asks.filter(isLive), messages: task.messages.filter(isUnsettled) }
    world.deadlineAt = deadlineAt
    world.effects = [...change.effects]
    world.journal.push(...change.journal)
    world.announced.push(...change.notices)

    const open = task.asks.filter(isOpen).map(({ kind, ref }) => `${kind} ${ref}`)
    assert.equal(new Set(open).size, open.length, `Two asks are open for one kind and reference: ${open}`)
    for (const ask of task.asks) assert.equal(isOpen(ask), !ask.ending?.why.code, `${ask.id} ended with no reason`)
    assert.ok(deadlineAt === null || deadlineAt > world.now, 'The deadline is not in the future')
  }

  /** `ask` is brought back into the unit if it has left it. A rule that throws changes nothing. */
  function act<Result>(actor: Actor, rule: (change: TaskChange) => Result, ask?: Ask): Result {
    const change = beginChange(world.task, { now: world.now, actor, policy: world.policy })
    const stored = ask && asks.get(ask.id)
    if (stored && !isLive(stored)) change.unit.asks.push(structuredClone(stored))
    const result = rule(change)
    commit(change)
    return result
  }

  const world = {
    now: START,
    policy: first.policy,
    task: first.unit,
    deadlineAt: null as number | null,
    /** Those that the last step asked for. */
    effects: [] as EffectKind[],
    journal: [] as JournalEntry[],
    announced: [] as Notice[],

    person: <Result>(rule: (change: TaskChange) => Result) => act(PERSON, rule),
    agent: <Result>(rule: (change: TaskChange) => Result) => act(AGENT, rule),
    manager: <Result>(rule: (change: TaskChange) => Result) => act(MANAGER, rule),
    server: <Result>(rule: (change: TaskChange) => Result) => act(SERVER, rule),
    see: (...facts: AgentFact[]) => act(SERVER, (change) => facts.map((fact) => applyFact(change, fact))),

    /** Settles the task at each of its deadlines on the way, and at no other time. */
    pass(durationMs: number) {
      const end = world.now + durationMs
      while (world.deadlineAt !== null && world.deadlineAt <= end) {
        world.now = world.deadlineAt
        act(SERVER, () => undefined)
      }
      world.now = end
    },

    label: () => world.task.status.label,
    why: () => inWords(world.task.status.why),
    notices: () => noticesOf(world.task).map(({ code }) => code),
    journalled: (code: string) => world.journal.filter(({ text }) => text.code === code),
    asks: () => [...asks.values()],
    openAsks: () => world.asks().filter(isOpen),
    openKinds: () => world.openAsks().map(({ kind }) => kind),
    /** The one open ask of that kind. */
    open(kind: Ask['kind']) {
      const found = world.openAsks().filter((ask) => ask.kind === kind)
      assert.equal(found.length, 1, `Expected one open ${kind} ask among [${world.openKinds()}]`)
      return found[0]
    },
    latest: ({ id }: Ask) => asks.get(id) as Ask,
    offer: (ask: Ask) => offerOf(world.latest(ask), world.task),
    /** All but the prompt, in words. */
    messages: () =>
      [...messages.values()]
        .filter(({ purpose }) => purpose !== 'prompt')
        .map((message) => ({ ...message, text: inWords(message.body), why: message.why?.code ?? null })),

    answer: (ask: Ask, answer: string) =>
      act(PERSON, (change) => answerTaskAsk(change, { askId: ask.id, version: ask.version, answer }), ask),
    close: (ask: Ask) => act(PERSON, (change) => closeTaskAsk(change, ask.id, ask.version), ask),
    reopen: (ask: Ask) => act(PERSON, (change) => reopenTaskAsk(change, ask.id, world.latest(ask).version), ask),
    tell: (words: string) => world.person((change) => tellAgent(change, verbatim(words))),
    type(text: string) {
      world.pass(SECOND)
      world.see({ type: 'typed', at: world.now, text })
    },

    /** Does what the launch effect does, up to an agent that is ready. */
    boot() {
      const prompt = world.task.messages.find(({ purpose }) => purpose === 'prompt')?.id ?? null
      world.server((change) => workplaceReady(change, { baseCommit: 'c0' }))
      world.server((change) => processStarting(change, change.unit.session.run, prompt))
      world.server(sessionReady)
      if (prompt && world.task.traits.transcript) world.see({ type: 'message_arrived', id: prompt, at: world.now })
    },
    exit: (status: number | null) => world.server((change) => sessionExited(change, { status, screen: '' })),
    turn(open: boolean) {
      world.pass(SECOND)
      world.see({ type: 'wrote', at: world.now }, { type: 'turn', at: world.now, open })
    },
    show: (dialog: Dialog) => world.see({ type: 'dialog_opened', at: world.now, dialog }),
    dialogEnds: (ref: string, outcome: Partial<DialogOutcome> = {}) =>
      world.see({
        type: 'dialog_closed',
        at: world.now,
        ref,
        outcome: { verdict: 'granted', by: 'terminal', answers: [], ...outcome },
      }),

    /** Sends the next message, with no proof yet. Returns its id, or null if none may go. */
    send() {
      const id = nextToSend(world.task, world.policy)?.id ?? null
      if (id && world.server((change) => beginSend(change, id))) world.server((change) => completeSend(change, id))
      return id
    },
    /** Delivers every message that may go. */
    deliver() {
      for (let id = world.send(); id; id = world.send()) world.server((change) => messageArrived(change, id, world.now))
    },

    ask(question = 'Which colour?', more: Partial<AgentAsk> = {}) {
      const plain = { blocker: false, choices: ['Red', 'Blue'], default: null, key: null, dueAt: null }
      return world.agent((change) => reportAsk(change, { question, ...plain, ...more }))
    },
    milestone: (words = 'Half way') => world.agent((change) => reportMilestone(change, words, null)),
    finish: (summary = 'Greeted') => world.agent((change) => reportFinish(change, summary)),
    judge: (found = evidence(), opensPr = true) =>
      world.server((change) => evidenceGathered(change, change.unit.round, found, opensPr)),
    /** The branch is read at that head, as the sensor does it. */
    commit: (head: string) =>
      world.server((change) => {
        for (const { id } of change.unit.prs.filter(isUnmerged)) prRead(change, id, { state: 'open', head })
        headRead(change, head, false)
      }),
    /** The forge makes the merge that was asked for. */
    merged: () =>
      world.server((change) => {
        for (const { id, merging } of change.unit.prs) if (merging) mergeMade(change, id, merging, 'm1')
      }),
  }
  commit(first)
  return world
}

export type TaskWorld = ReturnType<typeof queuedTask>

/** Its agent has the prompt, and no turn is open. */
export function runningTask(setup: WorldSetup = {}) {
  const world = queuedTask(setup)
  world.server(startTask)
  world.boot()
  return world
}

/** Certified with one commit, and its merge ask open. */
export function certifiedTask(setup: WorldSetup = {}) {
  const world = runningTask(setup)
  world.finish()
  world.judge()
  world.deliver()
  return world
}

export function doneTask(setup: WorldSetup = {}) {
  const world = certifiedTask(setup)
  world.answer(world.open('merge'), 'merge')
  world.merged()
  return world
}
