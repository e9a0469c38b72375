import type { Ask } from '../asks/ask.ts'
import { fingerprint } from '../asks/fingerprint.ts'
import { openTwin, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { wakeManager } from '../following/following.ts'
import type { Policy } from '../policy.ts'
import { tellAgent } from '../tasks/person.ts'
import { isAbandoned, type Task, type TaskChange } from '../tasks/task.ts'
import { headline, type Text, text, verbatim } from '../text/text.ts'

const CALLS_REMEMBERED = 64

export interface Guard {
  /** `hold` denies a guarded command until it is allowed; `report` lets it run, and says so. */
  mode: 'report' | 'hold'
  /** The repository's own commands, as word prefixes. */
  own: { merge: string[]; deploy: string[] }
  /** A person said at launch that this task may merge and deploy without asking. */
  trusted: boolean
  /** Command lines that a person has allowed, each good for one run. */
  allowed: string[]
  /** Command lines that were let through, until they are seen to have run. */
  running: string[]
  /** Tool calls already judged, so that a second sensor adds nothing. */
  judged: string[]
  /** When Vigie first launched the agent. A conversation may be older, and what it did before is not judged. */
  since: number | null
}

interface Act {
  act: 'merge' | 'deploy'
  /** The simple command that does it. */
  command: string
}

/** Parses a command line as shell. It must be pure. */
export type FindActs = (line: string, context: { base: string; branch: string | null; own: Guard['own'] }) => Act[]

/** A command line that merges or deploys with no leave. `held`: the guard denied it; else it has run. */
export interface GuardedRun {
  ref: string
  line: string
  acts: Act['act'][]
  held: boolean
}

interface ShellCall {
  ref: string
  line: string
}

export function defaultGuard(trusted: boolean): Guard {
  return { mode: 'report', own: { merge: [], deploy: [] }, trusted, allowed: [], running: [], judged: [], since: null }
}

function actsIn({ workplace: { base, branch }, guard }: Task, line: string, { findActs }: Policy): Act[] {
  return findActs(line, { base: base ?? '', branch, own: guard.own })
}

/** Whether the guard stops acts before they run, rather than telling of them afterwards. */
export function holdsActs({ guard }: Task): boolean {
  return guard.mode === 'hold' && !guard.trusted
}

export function isActHeld(task: Task, line: string, policy: Policy): boolean {
  return holdsActs(task) && actsIn(task, line, policy).length > 0
}

/** A person let this line run, at the agent's own prompt or on Vigie's card. */
export function commandGranted({ unit, policy }: TaskChange, line: string): void {
  if (actsIn(unit, line, policy).length > 0) unit.guard.running = [...unit.guard.running, line].slice(-CALLS_REMEMBERED)
}

function take(lines: string[], matches: (line: string) => boolean): boolean {
  const index = lines.findIndex(matches)
  if (index >= 0) lines.splice(index, 1)
  return index >= 0
}

function raiseDeployAsk(change: TaskChange, { ref, line, acts, held }: GuardedRun): void {
  const act = acts.includes('deploy') ? 'deploy' : 'merge'
  const title = text(`ask_${act}_${held ? 'held' : 'made'}`, { command: headline(line) })
  raiseAsk(change, {
    kind: 'deploy',
    ref,
    cause: { type: 'act', held: held ? line : null },
    title,
    text: verbatim(line),
  })
}

/** A manager first has a moment to look for the person's consent. */
function askAbout(change: TaskChange, ref: string, { line }: ShellCall, acts: Act[], held: boolean): void {
  const { unit: task, now, policy } = change
  const run = { ref, line, held, acts: [...new Set(acts.map(({ act }) => act))] }
  if (policy.manager !== 'on' || openTwin(change, { kind: 'deploy', ref })) raiseDeployAsk(change, run)
  else if (!task.following.withheld.some((other) => other.ref === ref)) {
    task.following.withheld.push({ ...run, showAt: now + policy.consentWithinMs })
    wakeManager(change, 'act', ref)
  }
}

export function showWithheld(change: TaskChange, run: GuardedRun): void {
  const { following } = change.unit
  following.withheld = following.withheld.filter(({ ref }) => ref !== run.ref)
  raiseDeployAsk(change, run)
}

export function allowOnce({ unit: { guard } }: TaskChange, line: string): void {
  guard.allowed = [...guard.allowed, line].slice(-CALLS_REMEMBERED)
}

function remember({ unit: { guard } }: TaskChange, ref: string): void {
  guard.judged = [...guard.judged, ref].slice(-CALLS_REMEMBERED)
}

function isLineOf(call: ShellCall): (line: string) => boolean {
  return (line) => line.trim() === call.line.trim()
}

function hold(change: TaskChange, call: ShellCall, acts: Act[]): void {
  remember(change, call.ref)
  askAbout(change, `held:${fingerprint(call.line)}`, call, acts, true)
}

/** Before a command runs. Returns why it is denied, if it is. */
export function judgeCall(change: TaskChange, call: ShellCall): Text | null {
  const { guard } = change.unit
  const acts = actsIn(change.unit, call.line, change.policy)
  if (acts.length === 0 || !holdsActs(change.unit)) return null
  if (take(guard.allowed, isLineOf(call))) {
    commandGranted(change, call.line)
    return null
  }
  hold(change, call, acts)
  return text('tell_act_held')
}

/** The hook had no reply, so it denied the call by itself. Leave that was given for the line still stands. */
export function deniedByHook(change: TaskChange, call: ShellCall): void {
  const { guard } = change.unit
  const acts = actsIn(change.unit, call.line, change.policy)
  if (acts.length === 0 || isAbandoned(change.unit) || guard.judged.includes(call.ref)) return
  if (!guard.allowed.some(isLineOf(call))) hold(change, call, acts)
}

/** A call that was denied for another reason did not run either, whatever the transcript makes it look like. */
export function callRefused(change: TaskChange, ref: string, why: Text): void {
  remember(change, ref)
  record(change, text('journal_call_refused'), why)
}

/** After a command has run. An allowed act is only activity; any other is one ask. */
export function commandRan(change: TaskChange, call: ShellCall, at: number): void {
  const { guard, readOnly } = change.unit
  if (readOnly || at < (guard.since ?? 0)) return
  const acts = actsIn(change.unit, call.line, change.policy)
  if (acts.length === 0 || guard.judged.includes(call.ref)) return
  remember(change, call.ref)
  // Sensors may spell one line differently, so it is the acts that are compared.
  const isSame = (line: string): boolean =>
    JSON.stringify(actsIn(change.unit, line, change.policy)) === JSON.stringify(acts)
  const wasAllowed = take(guard.running, isSame) || take(guard.allowed, isSame)
  if (guard.trusted || wasAllowed)
    record(change, text('journal_act_allowed', { command: headline(call.line) }), verbatim(call.line))
  else askAbout(change, `made:${call.ref}`, call, acts, false)
}

/** `words` is null for a click on one of the buttons. */
export function answerDeployAsk(change: TaskChange, ask: Ask, isAllowed: boolean, words: string | null): void {
  const line = ask.cause.type === 'act' ? ask.cause.held : null
  if (isAbandoned(change.unit)) return
  if (line === null) {
    if (words !== null) tellAgent(change, text('tell_about_act', { command: ask.text ?? '', words }), ask.id)
    return
  }
  if (isAllowed) allowOnce(change, line)
  else change.unit.following.deniedAt = change.now
  tellAgent(
    change,
    text(isAllowed ? 'tell_act_allowed' : 'tell_act_denied', { command: line, words: words ?? '' }),
    ask.id,
  )
}
