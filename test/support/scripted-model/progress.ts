import { uniqueId } from './http.ts'
import type { Entry } from './protocol.ts'
import type { Step } from './steps.ts'

// Where a conversation stands in its script is read from its history, which survives restarts and interruptions.

export type Scripts = ReadonlyMap<string, Step[]>

export interface Progress {
  script: string
  /** The step to play next. */
  index: number
  prepared: string[]
}

const CUE = /\[\[(s\d+(?:-\d+)*)(?:@(\d+))?\]\]/g
const CALL_ID = /_(s\d+(?:-\d+)*)_(\d+)_([a-z]*)_/

/** With an index, it carries a script through a compaction. */
export function cue(script: string, index?: number): string {
  return `[[${script}${index === undefined ? '' : `@${index}`}]]`
}

/** A tool call's id says which step made it. */
export function callId({ script, index }: Progress, preparation = ''): string {
  return uniqueId(`${script}_${index}_${preparation}`)
}

export function progressIn(history: Entry[], scripts: Scripts): Progress | undefined {
  let progress: Progress | undefined
  let hasFreshMessage = false
  const met = new Set<string>()
  for (const entry of history) {
    if (entry.kind === 'call' || entry.kind === 'said') {
      hasFreshMessage = false
      progress &&= entry.kind === 'call' ? afterCall(progress, entry.id) : afterWords(progress, entry.text, scripts)
      continue
    }
    for (const [, script = '', index] of entry.text.matchAll(CUE)) {
      // Context may only quote a cue: a reminder of the prompt, or another task's commit in `git log`.
      const isQuoted = entry.kind === 'context' && index === undefined && (met.has(script) || hasFreshMessage)
      met.add(script)
      if (isQuoted || !scripts.has(script)) continue
      progress = { script, index: Number(index ?? 0), prepared: [] }
      hasFreshMessage ||= entry.kind === 'message'
    }
  }
  return progress
}

function afterCall(progress: Progress, id: string): Progress {
  const [, script, index, preparation] = CALL_ID.exec(id) ?? []
  if (script !== progress.script) return progress
  if (!preparation) return { script, index: Number(index) + 1, prepared: [] }
  return { script, index: Number(index), prepared: [...progress.prepared, preparation] }
}

function afterWords(progress: Progress, said: string, scripts: Scripts): Progress {
  const steps = scripts.get(progress.script) ?? []
  // A failure leaves nothing in the history.
  const index = steps.findIndex((step, at) => at >= progress.index && !('fail' in step))
  const step = steps[index]
  const words = step && ('say' in step ? step.say : 'plan' in step ? step.plan : undefined)
  return words !== undefined && said.includes(words.trim()) ? { ...progress, index: index + 1, prepared: [] } : progress
}
