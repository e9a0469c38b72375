import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { systemPromptFor } from '../../manager/prompts.ts'
import type { RunEvent } from '../../manager/runner.ts'
import { runners } from '../../manager/runners.ts'
import { withoutSecrets } from '../../rules/text/secrets.ts'
import { text } from '../../rules/text/text.ts'
import { installedAgent } from '../agents.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { reasonOf } from '../faults.ts'
import { turnToken } from '../tokens.ts'
import { beginTurn, looping, type RunningTurn, type TurnEnding, whyBarred } from './running-turn.ts'
import { currentChoice } from './switch.ts'
import type { Turn } from './tool.ts'
import { announceFailure, chargeGoal, count, countedUnder } from './turn-records.ts'

export type TurnEvent = { type: 'text'; delta: string } | { type: 'tool'; name: string }

export interface TurnRequest {
  turn: Turn
  /**
   * All that the model will know, since no turn remembers another. A function is called after the wait for a slot, and
   * returns null if the turn has lost its point meanwhile.
   */
  prompt: string | (() => Promise<string | null>)
  signal?: AbortSignal
  /** Aborts once the turn has a person's words to read, which must not wait behind other turns. */
  hurry?: AbortSignal
  onEvent?(event: TurnEvent): void
}

export interface TurnOutcome extends TurnEnding {
  /** All that the model wrote, as it was streamed. */
  text: string
  /** Its calls that changed something. They stand, however the turn ended. */
  acts: number
  tokens: number
}

type ReadyRequest = TurnRequest & { prompt: string }

interface Heard {
  text: string
  tokens: number
}

function listener(app: App, running: RunningTurn, heard: Heard, { onEvent }: TurnRequest): (event: RunEvent) => void {
  let replies = 0
  let gap = ''
  return (event) => {
    if (event.type === 'reply') heard.tokens += event.tokens
    if (running.ended.aborted) return
    running.progressed()
    // A model may also loop on tools that it does not have, and those calls never reach the server.
    if (event.type === 'reply' && running.isLooping(replies++)) running.end(looping(app))
    if (event.type === 'message' && heard.text) gap = '\n\n'
    if (event.type === 'tool') onEvent?.(event)
    if (event.type !== 'text') return
    const delta = gap + event.delta
    gap = ''
    heard.text += delta
    onEvent?.({ type: 'text', delta })
  }
}

async function converse(app: App, running: RunningTurn, heard: Heard, request: ReadyRequest): Promise<TurnEnding> {
  const { agent: configured, model, silentAfter } = app.settings.manager
  const { agent } = await currentChoice(app)
  const runner = agent && runners[agent]
  if (!runner) return { result: 'stopped', why: text('turn_manager_off') }
  const { program } = await installedAgent(app, agent)
  const folder = join(app.home, 'manager')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  // Their schemas take a while to make, and the server's start need not wait for that.
  const { managerTools } = await import('./tools.ts')
  const tools = managerTools.filter(({ lanes }) => lanes.includes(running.lane)).map(({ name }) => name)
  running.failOnSilence(silentAfter, text('turn_silent', { agent, seconds: silentAfter / 1000 }))
  const output = await runner({
    program,
    folder,
    // A model's name means nothing to the other CLI.
    model: (configured ?? agent) === agent ? model : undefined,
    systemPrompt: systemPromptFor(running.lane, tools),
    prompt: request.prompt,
    mcp: { url: `${app.url}/mcp`, token: turnToken(app, running) },
    signal: running.ended,
    onEvent: listener(app, running, heard, request),
  })
  if (output === null) return { result: 'done', why: null }
  return { result: 'failed', why: withoutSecrets(text('turn_agent_failed', { agent, output })) }
}

async function runNow(app: App, request: ReadyRequest): Promise<TurnOutcome> {
  const { turn, signal } = request
  const running = beginTurn(app, turn)
  const heard: Heard = { text: '', tokens: 0 }
  const key = countedUnder(turn, app.clock.now())
  const stop = (): void => running.end({ result: 'stopped', why: null })
  for (const cause of [signal, app.closing]) cause?.addEventListener('abort', stop, { signal: running.ended })
  app.turns.set(turn.id, running)
  try {
    // Counted first, so that a turn cut by a crash is counted too.
    await decide(app, (transaction) => count(transaction, key, { turns: 1 }))
    running.end(await converse(app, running, heard, request))
  } catch (error) {
    running.end({ result: 'failed', why: reasonOf(app, 'a turn of the manager', error) })
  }
  const calls = await running.calls()
  const acts = calls.filter(({ acted }) => acted).length
  app.turns.delete(turn.id)

  const { result, why }: TurnEnding = running.ended.reason
  const isIdle = result === 'done' && acts === 0 && turn.lane !== 'chat'
  await decide(app, async (transaction) => {
    await count(transaction, key, { tokens: heard.tokens, idle: +isIdle, failed: +(result === 'failed') })
    await chargeGoal(transaction, turn, heard.tokens)
    if (result === 'failed' && why) await announceFailure(transaction, turn, why)
  }).catch((error: unknown) => {
    if (!app.closing.aborted) app.log.error({ err: error }, 'recording a turn of the manager failed')
  })
  app.log.info(
    { ...key, result, tokens: heard.tokens, tools: calls.map(({ tool }) => tool) },
    'a turn of the manager ended',
  )
  app.events.emit('turnEnded', { turn, result, why, text: heard.text, calls })
  return { result, why, ...heard, acts }
}

async function runIfWanted(app: App, request: TurnRequest): Promise<TurnOutcome> {
  const isWanted = (): boolean => !whyBarred(app, request.turn) && !request.signal?.aborted && !app.closing.aborted
  const prompt = typeof request.prompt === 'string' ? request.prompt : isWanted() ? await request.prompt() : null
  if (prompt !== null && isWanted()) return runNow(app, { ...request, prompt })
  return { result: 'stopped', why: whyBarred(app, request.turn), text: '', acts: 0, tokens: 0 }
}

/**
 * A turn is `stopped` by the signal, by the server closing, or by the manager being off or paused. One that fails has
 * had its notice. It rejects only if building the prompt does.
 */
export function runTurn(app: App, request: TurnRequest): Promise<TurnOutcome> {
  const run = (): Promise<TurnOutcome> => runIfWanted(app, request)
  return request.turn.lane === 'chat' ? run() : app.inBackgroundSlot(run, request.hurry)
}
