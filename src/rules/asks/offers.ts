import { unmergedPr } from '../prs/pr.ts'
import { canResume } from '../tasks/launch.ts'
import { isAbandoned, type Task } from '../tasks/task.ts'
import type { Ask } from './ask.ts'
import { pendingDialogOf } from './dialogs.ts'

export type Verb =
  | 'allow'
  | 'deny'
  | 'approve'
  | 'merge'
  | 'accept'
  | 'abandon'
  | 'retry'
  | 'start'
  | 'continue'
  | 'resume'
  | 'acknowledge'

/** What a person can do with an open ask, besides closing it. The first verb is its one button. */
export interface Offer {
  verbs: Verb[]
  /** What free text does, if it is taken. */
  reply: 'answer' | 'send_back' | 'deny' | 'request_changes' | 'tell' | null
  /** It has to be settled in the terminal. */
  terminal: boolean
}

export const CLOSE_ONLY: Offer = { verbs: [], reply: null, terminal: false }
const IN_TERMINAL: Offer = { verbs: [], reply: null, terminal: true }

export function offer(verbs: Verb[], reply: Offer['reply'] = null): Offer {
  return { verbs, reply, terminal: false }
}

const BARE_YES = /^(allow|approve|accept|merge|y|yes|ok|okay|lgtm)[.!]?$/i

/** Where free text refuses, a bare yes that is not the ask's own verb would do the opposite of what it says. */
export function isMistakenYes(reply: Offer['reply'], answer: string): boolean {
  return (reply === 'deny' || reply === 'send_back' || reply === 'request_changes') && BARE_YES.test(answer.trim())
}

function dialogOffer(task: Task, ask: Ask): Offer {
  if (pendingDialogOf(task, ask)?.terminalOnly) return IN_TERMINAL
  if (ask.kind === 'plan') return offer(['approve'], 'send_back')
  return ask.kind === 'permission' ? offer(['allow', 'deny'], 'deny') : offer([], 'answer')
}

/** Read from the present state, so that a reopened ask never offers what can no longer be done. */
export function offerOf(ask: Ask, task: Task | null): Offer {
  const { cause } = ask
  if (!task) return offer(['resume'])
  if (cause.type === 'act' && cause.held === null)
    return offer(['acknowledge'], task.readOnly || isAbandoned(task) ? null : 'tell')
  if (isAbandoned(task)) return CLOSE_ONLY
  if (task.readOnly) return IN_TERMINAL
  switch (cause.type) {
    case 'agent':
      return offer(ask.kind === 'blocked' && ask.choices.length === 0 ? ['retry'] : [], 'answer')
    case 'dialog':
      return dialogOffer(task, ask)
    case 'pr':
      return task.prs.some(({ id, state }) => id === cause.pr && state === 'open') ? offer(['merge']) : CLOSE_ONLY
    case 'review':
      return task.ending ? CLOSE_ONLY : offer(['accept', 'abandon'], task.finish ? 'request_changes' : null)
    case 'dependency':
      return task.session.phase === 'queued' ? offer(['start', 'abandon']) : CLOSE_ONLY
    case 'launch':
      return canResume(task) ? offer(task.ending ? ['retry'] : ['retry', 'abandon']) : CLOSE_ONLY
    case 'startup':
      return task.session.phase === 'starting' ? { ...IN_TERMINAL, verbs: ['retry'] } : CLOSE_ONLY
    case 'api_failure':
      return offer(task.ending ? [] : ['retry'], 'tell')
    case 'refusals':
      return task.ending ? CLOSE_ONLY : offer(['retry', 'accept', 'abandon'], 'tell')
    case 'act':
      return offer(['allow', 'deny'], 'deny')
    case 'feedback':
      return !task.ending && unmergedPr(task, cause.pr) ? offer(['retry'], 'tell') : CLOSE_ONLY
    case 'publish':
      return task.certificate?.verified && !task.ending ? offer(['retry', 'accept', 'abandon']) : CLOSE_ONLY
    case 'attempts':
      return task.goal?.stop ? offer(['retry', 'abandon'], 'tell') : CLOSE_ONLY
    case 'budget':
      return offer(['continue'])
    case 'control':
      return offer([], 'tell')
    case 'sessions_lost':
    case 'unit':
      return CLOSE_ONLY
  }
}
