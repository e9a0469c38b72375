import { closeByFact, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { tellFromVigie } from '../messages/queue.ts'
import type { Policy } from '../policy.ts'
import { standingBackUntil } from '../tasks/control.ts'
import { tellAgent } from '../tasks/person.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import type { PrRemark } from './hosted.ts'
import { isUnmerged, type Pr, type Troubles } from './pr.ts'

const REMARKS_REMEMBERED = 500
const QUOTED_CHARACTERS = 4000

/** Every line is marked, so that nothing in it can pass for Vigie's words or the person's. */
export function quoted(words: string, maxLength = QUOTED_CHARACTERS): string {
  const kept = words.length > maxLength ? `${words.slice(0, maxLength)}…` : words
  return kept
    .trim()
    .replaceAll('[vigie:', '[vigie :')
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => `> ${line}`)
    .join('\n')
}

/** What the remarks depend on. They are read again only when it changes. */
export function remarksVersion({ head, hosted }: Pr): string {
  return `${head} ${hosted?.checks === 'failing'} ${hosted?.discussion}`
}

export function hasUnreadRemarks(pr: Pr): boolean {
  return isUnmerged(pr) && pr.hosted !== null && pr.hosted.examined !== remarksVersion(pr)
}

function troublesOf({ hosted, local }: Pr): Troubles | undefined {
  return hosted ?? local
}

function addTrouble(troubles: Troubles, id: string, words: Text): void {
  if (troubles.remarks.includes(id)) return
  troubles.remarks = [...troubles.remarks, id].slice(-REMARKS_REMEMBERED)
  troubles.waiting.push({ id, words })
}

export function closeFeedbackAsk(change: TaskChange, pr: Pr): void {
  const asks = openAsks(change, 'feedback').filter(({ ref }) => ref === `feedback:${pr.id}`)
  closeByFact(change, asks, {
    rule: 'cause_gone',
    fact: `${pr.id}:${pr.head}:${pr.state}`,
    why: text('ended_pr_mended'),
  })
}

/** A new head is not mended until its checks have run and its remarks have been read. */
function closeAskIfMended(change: TaskChange, pr: Pr): void {
  if (troublesOf(pr)?.waiting.length === 0 && pr.hosted?.checks !== 'pending' && !hasUnreadRemarks(pr))
    closeFeedbackAsk(change, pr)
}

/** Runs at each reading. What has been mended before the agent heard of it is forgotten, in case it comes back. */
export function noteTroubles(change: TaskChange, pr: Pr): void {
  const { hosted } = pr
  const troubles = troublesOf(pr)
  if (!troubles) return
  const stillHolds = ({ id }: { id: string }): boolean =>
    isUnmerged(pr) &&
    (id.startsWith('comment:') ||
      (id.endsWith(pr.head) && (id.startsWith('check:') ? hosted?.checks !== 'passing' : hosted?.conflicts !== false)))
  const mended = troubles.waiting.filter((trouble) => !stillHolds(trouble)).map(({ id }) => id)
  troubles.remarks = troubles.remarks.filter((id) => !mended.includes(id))
  troubles.waiting = troubles.waiting.filter(stillHolds)
  if (isUnmerged(pr) && hosted?.conflicts)
    addTrouble(hosted, `conflict:${pr.head}`, text('trouble_conflict', { base: pr.base }))
  closeAskIfMended(change, pr)
  if (hasUnreadRemarks(pr)) change.effects.add('read_remarks')
}

/** A check that fails again on the same commit is the same cause, however often it is run. */
export function remarksRead(change: TaskChange, prId: string, version: string, remarks: PrRemark[]): void {
  const pr = change.unit.prs.find(({ id }) => id === prId)
  if (!pr?.hosted || !isUnmerged(pr) || remarksVersion(pr) !== version) return
  pr.hosted.examined = version
  for (const remark of remarks) {
    if (remark.kind === 'check') {
      const log = quoted(remark.log.slice(-QUOTED_CHARACTERS))
      addTrouble(
        pr.hosted,
        `check:${remark.name}:${pr.head}`,
        text('trouble_check', { name: JSON.stringify(remark.name), log }),
      )
    } else {
      const place = remark.path ? JSON.stringify(`${remark.path}${remark.line ? `:${remark.line}` : ''}`) : 'the PR'
      addTrouble(
        pr.hosted,
        `comment:${remark.id}`,
        text('trouble_comment', { author: remark.author, place, body: quoted(remark.body) }),
      )
    }
  }
  closeAskIfMended(change, pr)
}

/** The local forge finds a conflict only when it is asked to merge. */
export function localConflictFound(pr: Pr): void {
  pr.local ??= { remarks: [], waiting: [], rounds: 0, askedAbout: '' }
  addTrouble(pr.local, `conflict:${pr.head}`, text('trouble_local_conflict', { base: pr.base }))
}

/** Held while a person is at the terminal, and until the whole round has been read. */
export function feedbackDueAt(task: Task, pr: Pr, policy: Policy): number | null {
  const troubles = troublesOf(pr)
  if (!troubles?.waiting.length || !isUnmerged(pr) || hasUnreadRemarks(pr)) return null
  if (task.ending || task.readOnly) return null
  if (troubles.rounds >= policy.feedbackRounds) return troubles.askedAbout === waitingIds(troubles) ? null : 0
  return standingBackUntil(task, policy) ?? 0
}

function waitingIds({ waiting }: Troubles): string {
  return waiting.map(({ id }) => id).join(' ')
}

function send(change: TaskChange, { hosted, base }: Pr, troubles: Troubles): void {
  const items = troubles.waiting.splice(0).map(({ words }) => words)
  troubles.rounds += 1
  if (!hosted) {
    tellFromVigie(change, { purpose: 'feedback', body: text('tell_merge_failed', { items }) })
    return record(change, text('journal_conflict_sent', { base }))
  }
  const next = text(hosted.byVigie ? 'tell_feedback_commit' : 'tell_feedback_push')
  tellFromVigie(change, { purpose: 'feedback', body: text('tell_feedback', { url: hosted.url, items, next }) })
  record(change, text('journal_feedback_sent', { number: String(hosted.number), count: items.length }))
}

export function passOnFeedback(change: TaskChange, pr: Pr): void {
  const { id, hosted, base } = pr
  const troubles = troublesOf(pr)
  if (!troubles) return
  if (troubles.rounds < change.policy.feedbackRounds) return send(change, pr, troubles)
  troubles.askedAbout = waitingIds(troubles)
  raiseAsk(change, {
    kind: 'blocked',
    ref: `feedback:${id}`,
    cause: { type: 'feedback', pr: id },
    title: hosted
      ? text('ask_feedback_rounds', { number: String(hosted.number), count: hosted.rounds })
      : text('ask_conflict_rounds', { base }),
    text: text('list', { items: troubles.waiting.map(({ words }) => words) }),
  })
}

/** A person gives the agent its rounds again, with their advice if they have some. */
export function moreFeedbackRounds(change: TaskChange, prId: string, advice: string | null): void {
  const pr = change.unit.prs.find(({ id }) => id === prId)
  const troubles = pr && troublesOf(pr)
  if (troubles) Object.assign(troubles, { rounds: 0, askedAbout: '' })
  if (pr && troubles?.waiting.length) send(change, pr, troubles)
  if (advice !== null) tellAgent(change, verbatim(advice))
}
