import { type Actor, MANAGER, SERVER } from '../../src/rules/actor.ts'
import { takeAnswer } from '../../src/rules/asks/answers.ts'
import { isOpen } from '../../src/rules/asks/ask.ts'
import { endByClick } from '../../src/rules/asks/lifecycle.ts'
import { beginChange, type EffectKind, type JournalEntry } from '../../src/rules/change.ts'
import { goalAskEnded, goalOffer } from '../../src/rules/goals/asks.ts'
import type { Goal, GoalChange } from '../../src/rules/goals/goal.ts'
import { blankGoal, type Registration, registerGoal } from '../../src/rules/goals/lifecycle.ts'
import { joinGoal } from '../../src/rules/goals/membership.ts'
import { settleGoal } from '../../src/rules/goals/settle.ts'
import type { Policy } from '../../src/rules/policy.ts'
import { isLive } from '../../src/store/asks.ts'
import { PERSON, POLICY, runningTask, START, type WorldSetup } from './task-world.ts'

const REGISTRATION: Registration = {
  ...{ id: 'goal', title: 'Greet', purpose: 'Greet visitors', criteria: ['It says hello'] },
  ...{ outOfScope: [], constraints: [], repo: 'app', target: 'main', owner: 'owner' },
  ...{ agent: 'any', model: null, autonomy: 'default', autoRun: true, mainMerge: 'approve' },
  ...{ host: 'here', root: '/app', branch: 'vigie/goal', baseCommit: 'c0' },
}

/** One goal under the rules alone, just registered, with the manager on. */
export function goalWorld({ policy, ...given }: Partial<Registration> & { policy?: Partial<Policy> } = {}) {
  function act<Result>(actor: Actor, rule: (change: GoalChange) => Result): Result {
    const change = beginChange(world.goal, { now: world.now, actor, policy: world.policy })
    const result = rule(change)
    world.deadlineAt = settleGoal(change)
    const goal: Goal = JSON.parse(JSON.stringify(change.unit))
    world.goal = { ...goal, asks: goal.asks.filter(isLive) }
    world.effects = [...change.effects]
    world.journal.push(...change.journal)
    return result
  }

  const world = {
    now: START,
    policy: { ...POLICY, manager: 'on', ...policy } as Policy,
    goal: blankGoal({ ...REGISTRATION, ...given }, START),
    deadlineAt: null as number | null,
    /** Those that the last step asked for. */
    effects: [] as EffectKind[],
    journal: [] as JournalEntry[],
    person: <Result>(rule: (change: GoalChange) => Result) => act(PERSON, rule),
    manager: <Result>(rule: (change: GoalChange) => Result) => act(MANAGER, rule),
    server: <Result>(rule: (change: GoalChange) => Result) => act(SERVER, rule),
    pass(durationMs: number) {
      world.now += durationMs
      if (world.deadlineAt !== null && world.deadlineAt <= world.now) act(SERVER, () => undefined)
    },
    events: () => world.goal.events.map(({ what }) => what.code),
    openAsks: () => world.goal.asks.filter(isOpen),
    /** Answers the one open ask, or with null closes it. */
    answer: (answer: string | null) =>
      act(PERSON, (change) => {
        const [ask] = change.unit.asks.filter(isOpen)
        const given = { askId: ask.id, version: ask.version, answer }
        if (answer === null) endByClick(change, ask, null)
        const verb = answer === null ? null : takeAnswer(change, (seen) => goalOffer(seen, change.unit), given).verb
        goalAskEnded(change, ask, verb)
      }),
  }
  world.person(registerGoal)
  return world
}

/** A running task of a goal. */
export function goalTask({ policy, ...setup }: WorldSetup = {}) {
  const goal = joinGoal(blankGoal(REGISTRATION, START), 'greet', true)
  return runningTask({ goal, policy: { manager: 'on', ...policy }, ...setup })
}
