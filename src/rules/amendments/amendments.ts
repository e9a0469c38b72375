import type { Actor } from '../actor.ts'
import { record } from '../change.ts'
import { type Message, signed } from '../messages/message.ts'
import { queueMessage, withdrawPointless } from '../messages/queue.ts'
import { Refusal } from '../refusal.ts'
import { isAbandoned, isSettled, type Task, type TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'

/** A lasting change to a task's instructions. It travels as a message, whose fate decides its status. */
export interface Amendment {
  number: number
  text: string
  by: Actor
  at: number
  messageId: string
  status: 'pending' | 'claimed' | 'applied' | 'superseded'
  statusAt: number
  /** The attempt that claimed it. */
  attempt: number | null
}

export function standingAmendments({ amendments }: Pick<Task, 'amendments'>): Amendment[] {
  return amendments.filter(({ status }) => status !== 'superseded')
}

export function amendmentWords({ number, text: words, by }: Amendment): Text {
  return signed(by, text('tell_amendment', { number, words }))
}

function nextNumber({ amendments }: Task): number {
  return (amendments.at(-1)?.number ?? 0) + 1
}

/** Why the task's instructions can no longer change, if they cannot. */
export function whyNotAmendable(task: Task): Refusal | null {
  if (task.readOnly) return new Refusal('conflict', 'adopted_read_only')
  if (isAbandoned(task)) return new Refusal('conflict', 'task_abandoned')
  return isSettled(task) ? new Refusal('conflict', 'amendment_too_late') : null
}

/** `expected` holds the pending amendments that the person was shown as superseded, if they were shown any list. */
export function amendTask(change: TaskChange, words: string, expected: number[] | null): Amendment {
  const task = change.unit
  const refusal = whyNotAmendable(task)
  if (refusal) throw refusal
  const pending = task.amendments.filter(({ status }) => status === 'pending')
  if (expected && pending.some(({ number }) => !expected.includes(number))) {
    throw new Refusal('conflict', 'amendment_would_supersede', {
      numbers: pending.map(({ number }) => number).join(', '),
    })
  }
  const number = nextNumber(task)
  withdrawPointless(change, text('withdrawn_superseded', { number }), ({ id }) =>
    pending.some(({ messageId }) => messageId === id),
  )
  const message = queueMessage(change, { purpose: 'amendment', body: text('tell_amendment', { number, words }) })
  const times = { at: change.now, statusAt: change.now }
  const amendment: Amendment = {
    number,
    text: words,
    by: change.actor,
    ...times,
    messageId: message.id,
    status: 'pending',
    attempt: null,
  }
  task.amendments.push(amendment)
  record(change, text('journal_amended', { number }), verbatim(words))
  // A subtask has no certificate to refuse, so its finish is simply taken back.
  if (task.parent) Object.assign(task, { finish: null, certifying: false })
  return amendment
}

/** Those of a task merged into this one, whose messages it already holds. They are numbered after its own. */
export function takeOverAmendments(task: Task, amendments: Amendment[]): void {
  for (const amendment of amendments) {
    const number = nextNumber(task)
    task.amendments.push({ ...amendment, number, attempt: amendment.attempt && task.attempt })
    const message = task.messages.find(({ id }) => id === amendment.messageId)
    if (message) message.body = text('tell_amendment', { number, words: amendment.text })
  }
}

/** For an agent with no transcript, having been sent is all the proof there can be. */
function statusFrom(amendment: Amendment, { status, send }: Message): Amendment['status'] {
  if (status === 'delivered' || status === 'sent') return 'applied'
  if (status === 'withdrawn') return 'superseded'
  return send || status === 'failed' || amendment.status === 'claimed' ? 'claimed' : 'pending'
}

export function followAmendments(change: TaskChange): void {
  const task = change.unit
  for (const amendment of task.amendments) {
    const message = task.messages.find(({ id }) => id === amendment.messageId)
    const status = message ? statusFrom(amendment, message) : amendment.status
    if (!message || status === amendment.status) continue
    Object.assign(amendment, { status, statusAt: status === 'applied' ? message.statusAt : change.now })
    if (status !== 'superseded') amendment.attempt ??= task.attempt
    record(change, text(`journal_amendment_${status}`, { number: amendment.number }))
  }
}

/** Those that the agent had not read when it finished, whatever has become of them since. */
export function missedAmendments(task: Pick<Task, 'amendments' | 'finish'>): number[] {
  const finishedAt = task.finish?.at ?? Infinity
  const isMissed = ({ status, statusAt }: Amendment): boolean => status !== 'applied' || statusAt > finishedAt
  return standingAmendments(task)
    .filter(isMissed)
    .map(({ number }) => number)
}
