import { randomBytes } from 'node:crypto'
import { serialByKey } from '../../host/serial.ts'
import { MANAGER } from '../../rules/actor.ts'
import { Refusal } from '../../rules/refusal.ts'
import { type Text, text } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import type { ManagerTool, Turn } from './tool.ts'

export interface TurnEnding {
  result: 'done' | 'stopped' | 'failed'
  why: Text | null
}

export type RunningTurn = Turn & {
  /** What its token names. It is never used again, even if the turn's id is. */
  key: string
  /** Its calls run one at a time, and none starts once it has ended. */
  call(tool: ManagerTool, input: Record<string, unknown>): Promise<string>
  /** Only the first ending counts. */
  end(ending: TurnEnding): void
  /** Aborts with the ending. */
  ended: AbortSignal
  /** Waits for the calls under way, and counts those that changed something. */
  acts(): Promise<number>
}

export function looping(app: App): TurnEnding {
  return { result: 'failed', why: text('turn_looping', { limit: app.settings.manager.callsPerTurn }) }
}

export function beginTurn(app: App, turn: Turn): RunningTurn {
  const ending = new AbortController()
  const inOrder = serialByKey()
  let [calls, acts] = [0, 0]
  return {
    ...turn,
    key: randomBytes(16).toString('hex'),
    call: (tool, input) =>
      inOrder(turn.id, async () => {
        if (++calls > app.settings.manager.callsPerTurn) ending.abort(looping(app))
        if (ending.signal.aborted) throw new Refusal('conflict', 'turn_over')
        const reply = await tool.handle({ app, actor: MANAGER, turn }, input)
        if (!tool.readOnly) acts += 1
        return reply
      }),
    end: (how) => ending.abort(how),
    ended: ending.signal,
    acts: () => inOrder(turn.id, async () => acts),
  }
}

/** Why a turn may not run now, if it may not. A pause leaves the chat open. */
export function whyBarred({ policy }: App, { lane }: Turn): Text | null {
  if (policy.manager === 'off') return text('turn_manager_off')
  return policy.manager === 'paused' && lane !== 'chat' ? text('turn_manager_paused') : null
}
