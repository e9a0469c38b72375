import { AGENT } from '../actor.ts'
import { releaseCalls, releaseCallsFor } from '../amendments/holding.ts'
import { dialogClosed, dialogsGone } from '../asks/dialog-endings.ts'
import { dialogOpened } from '../asks/dialogs.ts'
import { causeGone } from '../asks/lifecycle.ts'
import { personTyped } from '../asks/typed.ts'
import { actingAs, record } from '../change.ts'
import type { AgentFact, SideFile } from '../facts.ts'
import { commandRan } from '../guard/acts.ts'
import { messageArrived, messageQueued } from '../messages/delivery.ts'
import { claimPr } from '../prs/linking.ts'
import { text, verbatim } from '../text/text.ts'
import { apiFailed, apiRecovered } from './api-failure.ts'
import { exitReported } from './exit.ts'
import { sessionReady } from './launch.ts'
import { activeAt, type Task, type TaskChange } from './task.ts'

const SIDE_FILES_FOLLOWED = 64

function agentWorks(change: TaskChange, at: number): void {
  const task = change.unit
  if (task.controlAskedFor !== null && at > task.controlAskedFor) {
    task.controlAskedFor = null
    causeGone(change, 'control', text('ended_agent_working'))
  }
}

function wrote(change: TaskChange, at: number): void {
  const task = change.unit
  // A transcript's clock may run ahead of Vigie's.
  task.wroteAt = Math.max(task.wroteAt ?? 0, Math.min(at, change.now))
  agentWorks(change, at)
}

function turnChanged(change: TaskChange, { at, open, pushed }: Extract<AgentFact, { type: 'turn' }>): void {
  const task = change.unit
  const { turn } = task
  if (open) apiRecovered(change, at)
  if (task.session.phase === 'closed' || at < turn.pushedAt) return
  if (pushed) turn.pushedAt = at
  if (turn.open === open) return
  Object.assign(turn, { open, changedAt: Math.min(at, change.now) })
  if (open) agentWorks(change, at)
  else releaseCalls(change)
  if (!open && (task.finish || task.revisit)) change.effects.add('read_branch')
}

function conversationChanged(change: TaskChange, conversation: { id: string; transcript: string }): void {
  const task = change.unit
  if (task.conversation?.id === conversation.id && task.conversation.transcript === conversation.transcript) return
  record(
    change,
    text(task.conversation ? 'journal_new_conversation' : 'journal_conversation'),
    verbatim(conversation.id),
  )
  Object.assign(task, { conversation, transcriptProblem: null, transcriptDueAt: null })
}

function followSideFile({ unit }: TaskChange, file: SideFile): void {
  if (unit.session.phase === 'closed' || unit.sideFiles.some(({ path }) => path === file.path)) return
  unit.sideFiles = [...unit.sideFiles, file].slice(-SIDE_FILES_FOLLOWED)
}

/** Output from a terminal or a background command. The latter is work only for a while after the turn. */
export function outputWritten(change: TaskChange, role: SideFile['role'], at: number): void {
  const task = change.unit
  if (task.session.phase === 'closed' || at <= activeAt(task)) return
  const isForgotten = !task.turn.open && at > task.turn.changedAt + change.policy.backgroundWorkForMs
  if (role !== 'background' || !isForgotten) wrote(change, at)
}

export function applyFact(change: TaskChange, fact: AgentFact): void {
  const task = change.unit
  const byPerson = actingAs(change, { kind: 'person', id: task.owner })
  switch (fact.type) {
    case 'ready':
      return sessionReady(change)
    case 'conversation':
      return conversationChanged(change, { id: fact.id, transcript: fact.transcript })
    case 'side_file':
      return followSideFile(change, fact.file)
    case 'wrote':
      return wrote(change, fact.at)
    case 'turn':
      return turnChanged(change, fact)
    case 'typed':
      return personTyped(byPerson, fact.at, fact.text)
    case 'message_queued':
      return messageQueued(change, fact.id)
    case 'message_arrived':
      return messageArrived(change, fact.id, fact.at)
    case 'dialog_opened':
      return dialogOpened(actingAs(change, AGENT), fact.dialog, fact.at, fact.terminalOnly)
    case 'dialog_closed':
      return dialogClosed(byPerson, fact.ref, fact.outcome)
    case 'dialogs_gone':
      return dialogsGone(change, fact.at, fact.refs)
    case 'api_failure':
      return apiFailed(change, fact)
    case 'calls_ended':
      return releaseCalls(change)
    case 'message_in_view':
      return releaseCallsFor(change, fact.id)
    case 'command_ran':
      return commandRan(actingAs(change, AGENT), { ref: fact.ref, line: fact.command }, fact.at)
    case 'pr_created':
      return claimPr(change, fact.url, false)
    case 'line_skipped':
      return record(change, text('journal_line_skipped', { bytes: fact.bytes }))
    case 'exiting':
      return exitReported(change, fact.asked)
    default:
      return note(task, fact)
  }
}

/** Facts that are only kept. */
function note(
  task: Task,
  fact: Extract<AgentFact, { type: 'typing' | 'tokens' | 'steps' | 'mode' | 'background' }>,
): void {
  if (fact.type === 'typing') task.typedAt = Math.max(task.typedAt ?? 0, fact.at)
  else if (fact.type === 'tokens') task.tokens += fact.count
  else if (fact.type === 'steps') task.steps = fact.steps
  else if (fact.type === 'mode') task.mode.current = fact.mode
  else task.background = fact.commands
}
