import { SERVER, who } from '../actor.ts'
import { actingAs, announce, type Change, record, type Unit } from '../change.ts'
import { noticeKindOf } from '../notices/notice.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { type Ask, type AskCause, type AskEnding, type ClosingRule, isOpen } from './ask.ts'

type AskContent = Pick<Ask, 'kind' | 'ref' | 'cause' | 'title'> &
  Partial<Pick<Ask, 'source' | 'text' | 'choices' | 'default' | 'dueAt'>>

export interface ClosingFact {
  rule: ClosingRule
  /** Tells this occurrence from the next one of the same rule. */
  fact: string
  why: Text
  evidence?: Text | null
}

export function openAsks(change: Change, ...causes: AskCause['type'][]): Ask[] {
  return change.unit.asks.filter((ask) => isOpen(ask) && (causes.length === 0 || causes.includes(ask.cause.type)))
}

export function openTwin(change: Change, { kind, ref }: Pick<Ask, 'kind' | 'ref'>): Ask | undefined {
  return openAsks(change).find((ask) => ask.kind === kind && ask.ref === ref)
}

/** A date that has passed is no due date. One that is close is reminded of halfway there. */
function dueTimes({ now, policy }: Change, dueAt: number | null): Pick<Ask, 'dueAt' | 'remindAt'> {
  if (dueAt === null || dueAt <= now) return { dueAt: null, remindAt: null }
  return { dueAt, remindAt: Math.max(dueAt - policy.remindBeforeMs, Math.round((now + dueAt) / 2)) }
}

/** Tasks joined one wording of a question, for as long as it stayed open. */
function forgetJoins(ask: Ask): void {
  delete ask.joinedTo
  delete ask.joiners
}

export function announceAsk(change: Change, ask: Ask): void {
  announce(change, { kind: noticeKindOf(ask), heading: ask.title, body: ask.text, askId: ask.id })
}

/** Takes back the notice of an ask that this same change raised, and says whether there was one. */
export function takeBackNotice({ notices }: Change, { id }: Ask): boolean {
  const index = notices.findIndex(({ askId }) => askId === id)
  if (index >= 0) notices.splice(index, 1)
  return index >= 0
}

/** Opens an ask, or updates the one that is open under the same kind and reference. */
export function raiseAsk(change: Change, content: AskContent): Ask {
  const wording = {
    title: content.title,
    text: content.text ?? null,
    choices: content.choices ?? [],
    default: content.default ?? null,
  }
  const twin = openTwin(change, content)
  if (twin) {
    const asAsked = { ...twin, ...twin.original }
    if (JSON.stringify({ ...asAsked, ...wording }) !== JSON.stringify(asAsked)) {
      delete twin.original
      forgetJoins(twin)
      Object.assign(twin, wording, { version: twin.version + 1, askedAt: change.now, problem: null, typedAt: null })
      record(change, text('journal_ask_updated', { title: twin.title }))
    }
    return twin
  }
  const ask: Ask = {
    id: `${change.unit.id}-a${++change.unit.askCount}`,
    kind: content.kind,
    ref: content.ref,
    version: 1,
    cause: content.cause,
    source: content.source ?? 'server',
    ...wording,
    ...dueTimes(change, content.dueAt ?? null),
    createdAt: change.now,
    askedAt: change.now,
    status: 'open',
    ending: null,
    held: null,
    problem: null,
    typedAt: null,
    spentFacts: [],
  }
  change.unit.asks.push(ask)
  record(change, text('journal_ask_opened', { title: ask.title }))
  announceAsk(change, ask)
  return ask
}

export function endAsk(change: Change, ask: Ask, ending: Omit<AskEnding, 'at' | 'actor'>): void {
  ask.status = ending.answer === null ? 'closed' : 'answered'
  ask.ending = { ...ending, at: change.now, actor: change.actor }
  ask.problem = null
  // An ask that opened and ended in one change is no news.
  takeBackNotice(change, ask)
  delete ask.announceAt
  const entry = { title: ask.title, why: ending.why, answer: ending.answer ?? '' }
  record(change, text(ending.answer === null ? 'journal_ask_closed' : 'journal_ask_answered', entry), ending.evidence)
}

export interface Via {
  channel: 'chat' | 'slack'
  evidence: Text | null
}

export function endByClick(change: Change, ask: Ask, answer: string | null, via?: Via): void {
  const closed = text('ended_closed_by_person', { who: who(change.actor) })
  const why = answer === null ? closed : text(via ? `ended_in_${via.channel}` : 'ended_on_card')
  endAsk(change, ask, { channel: 'card', evidence: null, ...via, answer, why, closedBy: null })
}

/** Returns those that it closed: one that a person reopened against this same fact stays open. */
export function closeByFact(change: Change, asks: Ask[], { rule, fact, why, evidence = null }: ClosingFact): Ask[] {
  const closedBy = { rule, fact: `${rule}:${fact}` }
  const closing = asks.filter((ask) => isOpen(ask) && !ask.spentFacts.includes(closedBy.fact))
  for (const ask of closing) {
    endAsk(actingAs(change, SERVER), ask, { channel: 'fact', answer: null, why, evidence, closedBy })
  }
  return closing
}

/** Closes the asks that the server raised for a cause that no longer holds. */
export function causeGone(change: Change, cause: AskCause['type'], why: Text): void {
  closeByFact(change, openAsks(change, cause), { rule: 'cause_gone', fact: String(change.now), why })
}

/** Puts an ended ask back as a new version, so that a click on the old one cannot answer it. */
export function putBack(change: Change, ask: Ask, problem: Text | null = null): void {
  const reopened = { status: 'open', ending: null, held: null, typedAt: null } satisfies Partial<Ask>
  if ((ask.dueAt ?? Infinity) <= change.now) Object.assign(ask, { dueAt: null, remindAt: null })
  Object.assign(ask, reopened, { version: ask.version + 1, askedAt: change.now, problem })
  record(change, text('journal_ask_reopened', { title: ask.title }), problem)
}

/** The questions that closed with the session will not come back with the next one. */
export function forgetHeldQuestions({ asks }: Unit): void {
  for (const ask of asks) if (ask.held === 'until_resume') ask.held = null
}

function findAsk(change: Change, id: string): Ask {
  const ask = change.unit.asks.find((candidate) => candidate.id === id)
  if (!ask) throw new Refusal('missing', 'ask_not_found', { id })
  return ask
}

/** The ask that a person is acting on, provided that it is still what they saw. */
export function askAsSeen(change: Change, id: string, version: number): Ask {
  const ask = findAsk(change, id)
  if (ask.ending) {
    const { answer, why, at } = ask.ending
    if (answer === null) throw new Refusal('conflict', 'ask_already_closed', { why, endedAt: at })
    throw new Refusal('conflict', 'ask_already_answered', { why, endedAt: at, answer: verbatim(answer) })
  }
  if (ask.version !== version) throw new Refusal('conflict', 'ask_stale')
  return ask
}

export function canReopen({ ending, status }: Ask, now: number, reopenForMs: number): boolean {
  if (!ending || status === 'replaced' || now - ending.at > reopenForMs) return false
  // An answer given through Vigie has already been handed on.
  return ending.answer === null || ending.channel === 'terminal' || ending.channel === 'fact'
}

/** Returns the rule whose closing was undone, if one was. */
export function reopenAsk(change: Change, id: string, version: number): ClosingRule | null {
  const ask = findAsk(change, id)
  // A successor whose answer is provisional may yet come back.
  const hasSuccessor = change.unit.asks.some(
    (other) => other !== ask && other.kind === ask.kind && other.ref === ask.ref && other.held === 'provisional',
  )
  if (hasSuccessor || openTwin(change, ask)) throw new Refusal('conflict', 'ask_still_open')
  if (ask.version !== version) throw new Refusal('conflict', 'ask_stale')
  if (!canReopen(ask, change.now, change.policy.reopenForMs)) throw new Refusal('conflict', 'ask_not_reopenable')
  const closedBy = ask.ending?.closedBy
  if (closedBy) ask.spentFacts.push(closedBy.fact)
  forgetJoins(ask)
  putBack(change, ask)
  return closedBy?.rule ?? null
}
