import type { Policy } from '../policy.ts'
import { isOverBudget } from '../tasks/budget.ts'
import { isPersonAtTerminal } from '../tasks/control.ts'
import { isDialogOnScreen, type Task, type TaskChange } from '../tasks/task.ts'
import { type Text, type TextCode, text } from '../text/text.ts'
import { isUnsettled, type Message } from './message.ts'
import { setStatus } from './queue.ts'

/** Reasons that cannot hold for the message that is free to go. */
const NOT_FROM_A_TRY: TextCode[] = [
  'waits_session_closed',
  'waits_session_start',
  'waits_budget',
  'waits_standing_back',
  'waits_next_call',
  'waits_behind_another',
  'waits_proof',
  'waits_in_agent_queue',
]

/** Why this message waits, and lets the others pass. */
function whyHeld(task: Task, message: Message, policy: Policy): TextCode | null {
  if (message.sender.kind !== 'person' && isOverBudget(task, policy)) return 'waits_budget'
  return message.standsBack ? 'waits_standing_back' : null
}

/** Mid-turn, an amendment takes the place of the next tool call: sent as a message, it would let that call run. */
function waitsForCall(task: Task, { id, purpose }: Message): boolean {
  return purpose === 'amendment' && task.traits.gate && task.turn.open && !task.holding.some((held) => held.id === id)
}

function waiting(task: Task): Message[] {
  return task.messages.filter((message) => message.status === 'waiting')
}

function findWaiting({ unit }: TaskChange, id: string): Message | undefined {
  return waiting(unit).find((message) => message.id === id)
}

/** The one message that may start a turn now. The others keep their order behind it. */
export function nextToSend(task: Task, policy: Policy): Message | null {
  if (task.session.phase !== 'running' || task.readOnly || isDialogOnScreen(task)) return null
  const next = waiting(task).find(
    (message) => message.wakes && (message.send || !(whyHeld(task, message, policy) || waitsForCall(task, message))),
  )
  return next && !next.send ? next : null
}

/** The messages that start no turn, and have not been left with the agent yet. */
export function notesToLeave(task: Task): Message[] {
  return waiting(task).filter((message) => !message.wakes && !message.send)
}

/** A program that ran to its end by itself may never read its terminal, so these belong in its next prompt. */
export function unheardAtExit(task: Task): Message[] {
  if (!task.session.followsOwnExit) return []
  return waiting(task).filter(({ purpose }) => purpose !== 'prompt' && purpose !== 'amendment')
}

/** Returns false if it was withdrawn or taken meanwhile, in which case nothing may be sent. */
export function beginSend(change: TaskChange, id: string): boolean {
  const message = findWaiting(change, id)
  if (!message || message.send) return false
  message.send = { startedAt: change.now, stage: 'begun' }
  message.why = text('waits_proof')
  return true
}

export function completeSend(change: TaskChange, id: string): void {
  const message = findWaiting(change, id)
  if (message?.send?.stage !== 'begun') return
  if (change.unit.traits.transcript) message.send = { startedAt: change.now, stage: 'complete' }
  else setStatus(change, message, 'sent', null)
}

/** The message is in the command line. It counts as having left only once that command has run. */
export function carryWithLaunch(change: TaskChange, id: string): void {
  const message = findWaiting(change, id)
  if (message) Object.assign(message, { send: { startedAt: change.now, stage: 'complete' }, why: text('waits_proof') })
}

/** The time for proof runs from here: a start-up dialog may have held the prompt for hours. */
export function launchTookMessages(change: TaskChange): void {
  for (const message of waiting(change.unit)) {
    if (!message.send) continue
    message.send.startedAt = change.now
    if (!change.unit.traits.transcript) setStatus(change, message, 'sent', null)
  }
}

export function failSend(change: TaskChange, id: string, why: Text): void {
  const message = findWaiting(change, id)
  if (message) setStatus(change, message, 'failed', why)
}

/** Nothing left: it was not safe to send. */
export function holdBack(change: TaskChange, id: string, why: Text): void {
  const message = findWaiting(change, id)
  if (message) Object.assign(message, { why, send: null })
}

export function messageQueued(change: TaskChange, id: string): void {
  const message = findWaiting(change, id)
  if (!message) return
  message.send = { startedAt: change.now, stage: 'queued' }
  message.why = text('waits_in_agent_queue')
}

export function messageArrived(change: TaskChange, id: string, at: number): void {
  const message = change.unit.messages.find((candidate) => candidate.id === id && isUnsettled(candidate))
  if (!message) return
  setStatus(change, message, 'delivered', null)
  message.statusAt = at
}

/** When a message that has left must have shown up in the transcript. One queued behind a turn has no limit. */
function proofDueAt(task: Task, { send }: Message, policy: Policy): number | null {
  if (!send || task.session.phase !== 'running') return null
  if (task.turn.open && (send.stage === 'queued' || isDialogOnScreen(task))) return null
  return Math.max(send.startedAt, task.turn.open ? 0 : task.turn.changedAt) + policy.proofWithinMs
}

export function nextProofDueAt(task: Task, policy: Policy): number | null {
  const times = waiting(task).flatMap((message) => proofDueAt(task, message, policy) ?? [])
  return times.length > 0 ? Math.min(...times) : null
}

/** To be applied only once the transcript has been read to its end. */
export function giveUpOnProof(change: TaskChange): void {
  const task = change.unit
  for (const message of waiting(task)) {
    if ((proofDueAt(task, message, change.policy) ?? Infinity) > change.now) continue
    if (message.send?.stage === 'begun' && hasReadableTranscript(task)) message.send = null
    else if (task.transcriptProblem) setStatus(change, message, 'sent', text('unproven_no_transcript'))
    else setStatus(change, message, 'failed', text(task.traits.transcript ? 'failed_no_proof' : 'failed_cut'))
  }
}

function hasReadableTranscript(task: Task): boolean {
  return task.traits.transcript && !task.transcriptProblem
}

/** A send that the server's death cut short. With no transcript to look in, repeating it could double it. */
export function failCutSends(change: TaskChange): void {
  if (hasReadableTranscript(change.unit)) return
  for (const message of waiting(change.unit)) {
    if (message.send?.stage === 'begun') setStatus(change, message, 'failed', text('failed_cut'))
  }
}

/** What a closed session had not taken goes to the next one, after a look in the transcript. */
export function recallSends(change: TaskChange): void {
  failCutSends(change)
  for (const message of waiting(change.unit)) message.send = null
}

function whyAllWait(task: Task): Text | null {
  if (task.session.phase === 'closed') return text('waits_session_closed')
  if (task.session.phase !== 'running') return text('waits_session_start')
  return isDialogOnScreen(task) ? text('waits_dialog') : null
}

function standBack({ unit: task, now, policy }: TaskChange): void {
  for (const message of task.messages.filter(({ purpose }) => purpose === 'feedback')) {
    if (isPersonAtTerminal(task, now, policy)) message.standsBack = true
    else delete message.standsBack
  }
}

/** Keeps each waiting message's reason true. The first in line keeps the one that the last try gave it. */
export function explainWaiting(change: TaskChange): void {
  const task = change.unit
  standBack(change)
  const next = nextToSend(task, change.policy)
  for (const message of waiting(task)) {
    if (message.send) continue
    if (!message.wakes) message.why = text('waits_next_turn')
    else if (waitsForCall(task, message)) message.why = text('waits_next_call')
    else if (message !== next) {
      message.why = whyAllWait(task) ?? text(whyHeld(task, message, change.policy) ?? 'waits_behind_another')
    } else if (message.why && NOT_FROM_A_TRY.includes(message.why.code)) message.why = text('waits_its_turn')
  }
}
