import { type Ask, byUrgency, isOpen } from '../../rules/asks/ask.ts'
import { pendingDialogOf } from '../../rules/asks/dialogs.ts'
import { canReopen } from '../../rules/asks/lifecycle.ts'
import { offerOf, type Verb } from '../../rules/asks/offers.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { type Text, text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { AskWithTask } from '../../store/ask-queries.ts'
import type { App } from '../app.ts'
import { iso, isoOrNull, wordsOrNull } from './format.ts'
import type { AskView, InboxView } from './schemas.ts'

const DAY_MS = 86_400_000

function confirmation(verb: Verb, { cause }: Ask, task: Task | null): Text | null {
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

export function viewAsk(app: App, { ask, task }: AskWithTask): AskView {
  const { verbs, reply, terminal } = isOpen(ask) ? offerOf(ask, task) : { verbs: [], reply: null, terminal: false }
  const choiceButtons = ask.choices.map((label, index) => ({
    answer: label,
    label,
    hint: choiceHint(ask, task, index),
    confirm: null,
  }))
  const verbButtons = verbs.map((verb) => ({
    answer: verb,
    label: inWords(text(`verb_${verb}`)),
    hint: null,
    confirm: wordsOrNull(confirmation(verb, ask, task)),
  }))
  const { id, kind, version, source, status, ending } = ask
  return {
    id,
    taskId: task?.id ?? null,
    kind,
    version,
    source,
    status,
    title: inWords(ask.title),
    text: wordsOrNull(ask.text),
    choices: [...ask.choices, ...verbs],
    default: ask.default,
    buttons: [...(reply ? choiceButtons : []), ...verbButtons],
    reply: reply && inWords(text(`reply_${reply}`)),
    terminal,
    problem: wordsOrNull(ask.problem),
    typedAt: isoOrNull(ask.typedAt),
    createdAt: iso(ask.createdAt),
    dueAt: isoOrNull(ask.dueAt),
    ending: ending && {
      at: iso(ending.at),
      by: ending.actor.kind,
      channel: ending.channel,
      answer: ending.answer,
      why: inWords(ending.why),
      evidence: wordsOrNull(ending.evidence),
      provisional: ask.held === 'provisional',
      reopenable: canReopen(ask, app.clock.now(), app.policy.reopenForMs),
    },
  }
}

export function mostUrgentFirst(asks: AskWithTask[]): AskWithTask[] {
  return asks.toSorted((one, other) => byUrgency(one.ask, other.ask))
}

function nameOf(task: Task | null): string {
  return task?.title ?? inWords(text('name_workspace'))
}

export function viewInbox(app: App, open: AskWithTask[], settled: AskWithTask[]): InboxView {
  const bySubject = new Map<string | null, AskWithTask[]>()
  for (const item of mostUrgentFirst(open)) {
    const subject = item.task?.id ?? null
    bySubject.set(subject, [...(bySubject.get(subject) ?? []), item])
  }
  const inbox: InboxView = {
    lines: [],
    earlier: [],
    settled: settled.map((item) => ({ ...viewAsk(app, item), name: nameOf(item.task) })),
  }
  for (const [taskId, items] of bySubject) {
    const task = items[0]?.task ?? null
    const isOld = items.every(({ ask }) => app.clock.now() - ask.askedAt >= DAY_MS)
    const line = { taskId, name: nameOf(task), repo: task?.repo ?? null, asks: items.map((item) => viewAsk(app, item)) }
    inbox[isOld ? 'earlier' : 'lines'].push(line)
  }
  return inbox
}
