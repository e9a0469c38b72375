import { type Actor, SERVER } from '../../rules/actor.ts'
import {
  chooseManager,
  type ManagerChoice,
  managerChoice,
  managerState,
  noteManagerState,
} from '../../rules/manager/state.ts'
import type { Policy } from '../../rules/policy.ts'
import type { Db } from '../../store/db.ts'
import { loadWorkspace } from '../../store/workspace.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { applyToWorkspace, type Transaction } from '../transaction.ts'
import { watchers } from '../watchers.ts'
import { whyBarred } from './running-turn.ts'

export async function currentChoice(app: App, db: Db = app.store.db): Promise<ManagerChoice> {
  return managerChoice((await loadWorkspace(db)).manager, app.settings.manager.agent)
}

async function enter(transaction: Transaction, after: Policy['manager']): Promise<void> {
  transaction.app.policy.manager = after
  const before = await applyToWorkspace(transaction, SERVER, (change) => noteManagerState(change, after))
  if (before !== after) for (const watcher of watchers) await watcher.manager?.(transaction, { before, after })
}

/** The settings may have turned it on or off while the server was down. */
export async function catchUpOnManager(app: App): Promise<void> {
  const { managerWas = 'off' } = await loadWorkspace(app.store.db)
  if (managerWas !== app.policy.manager) await decide(app, (transaction) => enter(transaction, app.policy.manager))
}

/** Turns that may no longer run are stopped. The others finish on the agent that they began with. */
export async function switchManager(
  app: App,
  actor: Actor,
  choose: (current: ManagerChoice) => ManagerChoice,
): Promise<void> {
  try {
    await decide(app, async (transaction) => {
      const current = await currentChoice(app, transaction.writing.db)
      const chosen = choose(current)
      await applyToWorkspace(transaction, actor, (change) => chooseManager(change, current, chosen))
      await enter(transaction, managerState(chosen))
    })
  } catch (error) {
    app.policy.manager = managerState(await currentChoice(app))
    throw error
  }
  stopBarredTurns(app)
}

/** Another node may have switched it. */
export async function hearOfManager(app: App): Promise<void> {
  app.policy.manager = (await loadWorkspace(app.store.db)).managerWas ?? 'off'
  stopBarredTurns(app)
}

function stopBarredTurns(app: App): void {
  for (const turn of app.turns.values()) {
    const why = whyBarred(app, turn)
    if (why) turn.end({ result: 'stopped', why })
  }
}
