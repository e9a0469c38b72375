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

interface ToolCall {
  tool: string
  input: Record<string, unknown>
  accepted: boolean
  /** It was accepted, and changed something. */
  acted: boolean
}

export interface EndedTurn extends TurnEnding {
  turn: Turn
  text: string
  calls: ToolCall[]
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
  /** Waits for those under way. */
  calls(): Promise<ToolCall[]>
}

export function looping(app: App): TurnEnding {
  return { result: 'failed', why: text('turn_looping', { limit: app.settings.manager.callsPerTurn }) }
}

export function beginTurn(app: App, turn: Turn): RunningTurn {
  const ending = new AbortController()
  const inOrder = serialByKey()
  const calls: ToolCall[] = []
  return {
    ...turn,
    key: randomBytes(16).toString('hex'),
    call: (tool, input) =>
      inOrder(turn.id, async () => {
        if (calls.length >= app.settings.manager.callsPerTurn) ending.abort(looping(app))
        if (ending.signal.aborted) throw new Refusal('conflict', 'turn_over')
        const made = { tool: tool.name, input, accepted: false, acted: false }
        calls.push(made)
        const reply = await tool.handle({ app, actor: MANAGER, turn }, input)
        Object.assign(made, { accepted: true, acted: !tool.readOnly })
        return reply
      }),
    end: (how) => ending.abort(how),
    ended: ending.signal,
    calls: () => inOrder(turn.id, async () => calls),
  }
}

/** Why a turn may not run now, if it may not. A pause leaves the chat open. */
export function whyBarred({ policy }: App, { lane }: Turn): Text | null {
  if (policy.manager === 'off') return text('turn_manager_off')
  return policy.manager === 'paused' && lane !== 'chat' ? text('turn_manager_paused') : null
}
