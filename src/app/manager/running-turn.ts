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
  /** From now it fails after that long with no progress. Time spent in one of its calls does not count. */
  failOnSilence(afterMs: number, why: Text): void
  progressed(): void
  /** Whether so many steps are too many. In the chat, a read that brought something new is not counted. */
  isLooping(steps: number): boolean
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
  const learned = new Set<string>()
  let isInCall = false
  let silence: NodeJS.Timeout | undefined
  const progressed = (): void => void silence?.refresh()
  const isLooping = (steps: number): boolean => steps - learned.size > app.settings.manager.callsPerTurn
  ending.signal.addEventListener('abort', () => clearTimeout(silence))

  async function call(tool: ManagerTool, input: Record<string, unknown>): Promise<string> {
    if (isLooping(calls.length + 1)) ending.abort(looping(app))
    if (ending.signal.aborted) throw new Refusal('conflict', 'turn_over')
    const made = { tool: tool.name, input, accepted: false, acted: false }
    calls.push(made)
    isInCall = true
    try {
      const reply = await tool.handle({ app, actor: MANAGER, turn }, input)
      Object.assign(made, { accepted: true, acted: !tool.readOnly })
      if (tool.readOnly && turn.lane === 'chat') learned.add(reply)
      return reply
    } finally {
      isInCall = false
      progressed()
    }
  }

  return {
    ...turn,
    key: randomBytes(16).toString('hex'),
    call: (tool, input) => inOrder(turn.id, () => call(tool, input)),
    failOnSilence(afterMs, why) {
      if (!ending.signal.aborted)
        silence = setTimeout(() => isInCall || ending.abort({ result: 'failed', why }), afterMs)
    },
    progressed,
    isLooping,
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
