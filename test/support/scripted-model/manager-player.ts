import type { Lane } from '../../../src/app/manager/tool.ts'
import { uniqueId } from './http.ts'
import { heardIn, type ModelRequest, type Pieces, type Protocol, type Reply } from './protocol.ts'
import type { Failure, Step } from './steps.ts'

export interface PlayedTurn {
  lane: Lane
  systemPrompt: string
  prompt: string
  /** What each tool call has returned so far. A refusal starts with `Refused (its_code)`. */
  results: string[]
  /** All but the model's own words, with whatever the CLI added. */
  heard: string
  /** The model has given its last reply. The server learns of that a moment later. */
  over: boolean
}

type PlainStep = Step | { stream: Pieces }

/** A function is called when its step is due, so it can use what the turn has read, or wait. */
export type ManagerStep = PlainStep | ((turn: PlayedTurn) => PlainStep | Promise<PlainStep>)

interface ScriptOptions {
  /** Only for a turn whose prompt holds this, such as a task's id. */
  when?: string | RegExp
  /** For every such turn, and not only the next. Scripts for one turn go first. */
  always?: boolean
}

export interface ScriptedManager {
  /** Queues a script, and resolves when its last reply is given. A turn with no step left says "Done.". */
  next(lane: Lane, steps: ManagerStep[], options?: ScriptOptions): Promise<PlayedTurn>
  /** Every turn that has reached the model, scripted or not, oldest first. */
  turns(lane?: Lane): PlayedTurn[]
}

interface Script extends ScriptOptions {
  lane: Lane
  steps: ManagerStep[]
  played(turn: PlayedTurn): void
}

const LANE = /This is a (chat|task|goal|patrol) turn\./
const CODE_MODE_PREAMBLE = /^Script \w+\nWall time.*\nOutput:\n+/

function suits({ lane, when = '' }: Script, turn: PlayedTurn): boolean {
  return lane === turn.lane && (typeof when === 'string' ? turn.prompt.includes(when) : when.test(turn.prompt))
}

/** The manager's prompts quote those of tasks, so its scripts are chosen by lane, and never by a cue. */
export function createManagerPlayer() {
  const queue: Script[] = []
  const playing = new Map<string, { turn: PlayedTurn; script?: Script; index: number }>()

  function begin(lane: Lane, { conversation, systemPrompt, history }: ModelRequest) {
    const message = history.findLast((entry) => entry.kind === 'message')
    const turn = {
      lane,
      systemPrompt,
      prompt: message && 'text' in message ? message.text : '',
      results: [],
      heard: '',
      over: false,
    }
    const suited = queue.filter((script) => suits(script, turn))
    const script = suited.find(({ always }) => !always) ?? suited.at(-1)
    if (script && !script.always) queue.splice(queue.indexOf(script), 1)
    const play = { turn: turn as PlayedTurn, script, index: 0 }
    playing.set(conversation, play)
    return play
  }

  async function replyTo(step: PlainStep, request: ModelRequest, protocol: Protocol): Promise<Reply | Failure> {
    if ('stream' in step)
      return { text: step.stream.filter((piece) => typeof piece === 'string').join(''), pieces: step.stream }
    await Promise.allSettled([step.until])
    if ('say' in step) return { text: step.say }
    if ('fail' in step) return step
    const move = protocol.play(step, { request, prepared: [], subagentCue: '' })
    return 'text' in move ? move : { calls: move.calls.map((call) => ({ ...call, id: uniqueId('manager') })) }
  }

  async function play(lane: Lane, request: ModelRequest, protocol: Protocol): Promise<Reply | Failure> {
    const state = playing.get(request.conversation) ?? begin(lane, request)
    const { turn, script } = state
    turn.results = request.history.flatMap((entry) =>
      entry.kind === 'context' && entry.resultOf ? entry.text.replace(CODE_MODE_PREAMBLE, '').trim() : [],
    )
    turn.heard = heardIn(request)
    const step = script?.steps[state.index] ?? { say: 'Done.' }
    const reply = await replyTo(typeof step === 'function' ? await step(turn) : step, request, protocol)
    // A CLI that tries again after a failure meets the same one.
    if (!('fail' in reply)) state.index += 1
    turn.over = !('calls' in reply)
    if (turn.over) script?.played(turn)
    return reply
  }

  const scripted: ScriptedManager = {
    next: (lane, steps, options) => new Promise((played) => queue.push({ lane, steps, played, ...options })),
    turns: (lane) => [...playing.values()].map(({ turn }) => turn).filter((turn) => !lane || turn.lane === lane),
  }

  return {
    scripted,
    /** Undefined for a request that is not the manager's. */
    answer(request: ModelRequest, protocol: Protocol): Promise<Reply | Failure> | undefined {
      const lane = LANE.exec(request.systemPrompt)?.[1] as Lane | undefined
      return lane && play(lane, request, protocol)
    },
  }
}
