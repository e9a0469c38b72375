import { callId, cue, type Progress, progressIn } from './progress.ts'
import type { ModelRequest, Protocol, Reply } from './protocol.ts'
import type { Failure, Step } from './steps.ts'

export interface Player {
  add(steps: Step[]): string
  answer(request: ModelRequest, protocol: Protocol): Promise<Reply | Failure>
}

/** Keeps the scripts, and decides what the model answers. */
export function createPlayer(): Player {
  const scripts = new Map<string, Step[]>()
  const failuresPlayed = new Set<string>()
  let count = 0

  function register(script: string, steps: Step[]): void {
    scripts.set(script, steps)
    for (const [index, step] of steps.entries()) {
      if ('subagent' in step) register(`${script}-${index}`, step.subagent)
    }
  }

  /** A main agent never follows a sub-agent's cue, nor the reverse. */
  function progressOf({ history, purpose, conversation }: ModelRequest): Progress | undefined {
    const own = [...scripts].filter(([script]) => script.includes('-') === (purpose === 'subagent'))
    const progress = progressIn(history, new Map(own))
    while (progress && failuresPlayed.has(failureKey(conversation, progress))) progress.index += 1
    return progress
  }

  async function nextStep(request: ModelRequest, protocol: Protocol): Promise<Reply | Failure> {
    const progress = progressOf(request)
    const step = progress && scripts.get(progress.script)?.[progress.index]
    if (!progress || !step) return { text: 'Done.' }
    await Promise.allSettled([step.until])
    if ('say' in step) return { text: step.say }
    if ('fail' in step) {
      failuresPlayed.add(failureKey(request.conversation, progress))
      return step
    }
    const subagentCue = cue(`${progress.script}-${progress.index}`)
    const move = protocol.play(step, { request, prepared: progress.prepared, subagentCue })
    if ('text' in move) return move
    return { calls: move.calls.map((call) => ({ ...call, id: callId(progress, move.preparation) })) }
  }

  return {
    add(steps) {
      count += 1
      register(`s${count}`, steps)
      return cue(`s${count}`)
    },

    async answer(request, protocol) {
      if (request.purpose === 'title') return { text: '{"title":"Scripted session","name":"scripted-session"}' }
      if (request.purpose === 'other') return { text: '' }
      if (request.purpose !== 'compaction') return nextStep(request, protocol)
      const progress = progressOf(request)
      return { text: `<summary>The work so far. ${progress ? cue(progress.script, progress.index) : ''}</summary>` }
    },
  }
}

function failureKey(conversation: string, { script, index }: Progress): string {
  return `${conversation} ${script} ${index}`
}
