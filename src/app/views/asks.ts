import { personOf } from '../../rules/actor.ts'
import { type Ask, byUrgency, isOpen } from '../../rules/asks/ask.ts'
import { pendingDialogOf } from '../../rules/asks/dialogs.ts'
import { canReopen } from '../../rules/asks/lifecycle.ts'
import { CLOSE_ONLY, type Offer, offerOf, type Verb } from '../../rules/asks/offers.ts'
import { textWithJoiners } from '../../rules/following/joining.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { isOfReplacedPr } from '../../rules/prs/replaced.ts'
import { hasProcess, type Task } from '../../rules/tasks/task.ts'
import { type Text, text } from '../../rules/text/text.ts'
import { inWords, type Say } from '../../rules/text/words.ts'
import { WORKSPACE_ID } from '../../rules/workspace/workspace.ts'
import type { AskWithTask } from '../../store/ask-queries.ts'
import type { NoticeSubject } from '../../store/notices.ts'
import type { App } from '../app.ts'
import { unitKindNamed } from '../units/kinds.ts'
import type { AskView, InboxView } from './ask-schemas.ts'
import { iso, isoOrNull, wordsOrNull } from './format.ts'

function confirmation(verb: Verb, { ask, task, other }: AskWithTask): Text | null {
  const { cause } = ask
  if (other) return unitKindNamed(other.kind).confirmation?.(verb, ask, other.unit) ?? null
  if (verb === 'abandon') return text('confirm_abandon')
  if (verb === 'accept' && !task?.certificate?.verified) return text('confirm_accept_unverified')
  const pr = task?.prs.find(({ id }) => cause.type === 'pr' && id === cause.pr)
  return pr ? text('confirm_merge', { head: shortHash(pr.head), branch: pr.branch, base: pr.base }) : null
}

function choiceHint(ask: Ask, task: Task | null, index: number): string | null {
  const dialog = task ? pendingDialogOf(task, ask)?.dialog : undefined
  if (dialog?.kind !== 'question' || ask.cause.type !== 'dialog') return null
  return dialog.questions[ask.cause.index]?.choices[index]?.description || null
}

function offerOn({ ask, task, other }: AskWithTask): Offer {
  if (!isOpen(ask)) return CLOSE_ONLY
  return other ? unitKindNamed(other.kind).offer(ask, other.unit) : offerOf(ask, task)
}

export function subjectOf({ task, other }: AskWithTask, say: Say = inWords): NoticeSubject & { repo: string | null } {
  if (task) return { kind: 'task', id: task.id, name: task.title, repo: task.repo, owner: task.owner }
  if (!other) return { kind: 'workspace', id: WORKSPACE_ID, name: say(text('name_workspace')), repo: null, owner: null }
  const described = unitKindNamed(other.kind).describe(other.unit)
  return { ...described, kind: other.kind, id: other.unit.id, name: say(described.name) }
}

export function viewAsk(app: App, item: AskWithTask, say: Say): AskView {
  const { ask, task } = item
  const subject = subjectOf(item, say)
  const { verbs, reply, terminal } = offerOn(item)
  const choiceButtons = ask.choices.map((label, index) => ({
    answer: label,
    label,
    hint: choiceHint(ask, task, index),
    confirm: null,
  }))
  const verbButtons = verbs.map((verb) => ({
    answer: verb,
    label: say(text(`verb_${verb}`)),
    hint: null,
    confirm: wordsOrNull(confirmation(verb, item), say),
  }))
  const { id, kind, version, source, status, ending } = ask
  return {
    id,
    taskId: task?.id ?? null,
    subject: { kind: subject.kind, id: subject.id },
    kind,
    version,
    source,
    status,
    title: say(ask.title),
    text: wordsOrNull(textWithJoiners(ask), say),
    choices: [...ask.choices, ...verbs],
    default: ask.default,
    buttons: [...(reply ? choiceButtons : []), ...verbButtons],
    reply: reply && say(text(`reply_${reply}`)),
    terminal,
    problem: wordsOrNull(ask.problem, say),
    typedAt: isoOrNull(ask.typedAt),
    createdAt: iso(ask.createdAt),
    dueAt: isoOrNull(ask.dueAt),
    ending: ending && {
      at: iso(ending.at),
      by: ending.actor.kind,
      person: personOf(ending.actor),
      channel: ending.channel,
      answer: ending.answer,
      why: say(ending.why),
      evidence: wordsOrNull(ending.evidence, say),
      provisional: ask.held === 'provisional',
      reopenable: canReopen(ask, app.clock.now(), app.policy.reopenForMs) && !(task && isOfReplacedPr(task, ask)),
    },
  }
}

export function mostUrgentFirst(asks: AskWithTask[]): AskWithTask[] {
  return asks.toSorted((one, other) => byUrgency(one.ask, other.ask))
}

export function viewInbox(app: App, open: AskWithTask[], settled: AskWithTask[], say: Say): InboxView {
  const bySubject = new Map<string, [AskWithTask, ...AskWithTask[]]>()
  for (const item of mostUrgentFirst(open)) {
    const { id } = subjectOf(item, say)
    if (!bySubject.get(id)?.push(item)) bySubject.set(id, [item])
  }
  const inbox: InboxView = {
    lines: [],
    earlier: [],
    settled: settled.map((item) => ({ ...viewAsk(app, item, say), name: subjectOf(item, say).name })),
  }
  for (const items of bySubject.values()) {
    const { kind, id, name, repo, owner } = subjectOf(items[0], say)
    const { task } = items[0]
    const isOld = items.every(({ ask }) => app.clock.now() - ask.askedAt >= app.settings.timings.foldAfterMs)
    const asks = items.map((item) => viewAsk(app, item, say))
    inbox[isOld ? 'earlier' : 'lines'].push({
      taskId: task?.id ?? null,
      subject: { kind, id },
      name,
      repo,
      owner,
      hasTerminal: task !== null && !task.readOnly && hasProcess(task),
      asks,
    })
  }
  return inbox
}
