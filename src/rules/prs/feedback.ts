import { closeByFact, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { tellFromVigie } from '../messages/queue.ts'
import type { Policy } from '../policy.ts'
import { standingBackUntil } from '../tasks/control.ts'
import { tellAgent } from '../tasks/person.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import type { PrRemark } from './hosted.ts'
import { type HostedPr, isUnmerged, type Pr } from './pr.ts'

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

function addTrouble(hosted: HostedPr, id: string, words: Text): void {
  if (hosted.remarks.includes(id)) return
  hosted.remarks = [...hosted.remarks, id].slice(-REMARKS_REMEMBERED)
  hosted.waiting.push({ id, words })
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
  if (pr.hosted?.waiting.length === 0 && pr.hosted.checks !== 'pending' && !hasUnreadRemarks(pr))
    closeFeedbackAsk(change, pr)
}

/** Runs at each reading. What has been mended before the agent heard of it is forgotten, in case it comes back. */
export function noteTroubles(change: TaskChange, pr: Pr): void {
  const { hosted } = pr
  if (!hosted) return
  const stillHolds = ({ id }: { id: string }): boolean =>
    isUnmerged(pr) &&
    (id.startsWith('comment:') ||
      (id.endsWith(pr.head) && (id.startsWith('check:') ? hosted.checks !== 'passing' : hosted.conflicts !== false)))
  const mended = hosted.waiting.filter((trouble) => !stillHolds(trouble)).map(({ id }) => id)
  hosted.remarks = hosted.remarks.filter((id) => !mended.includes(id))
  hosted.waiting = hosted.waiting.filter(stillHolds)
  if (isUnmerged(pr) && hosted.conflicts)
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

/** Held while a person is at the terminal, and until the whole round has been read. */
export function feedbackDueAt(task: Task, pr: Pr, policy: Policy): number | null {
  const { hosted } = pr
  if (!hosted || hosted.waiting.length === 0 || !isUnmerged(pr) || hasUnreadRemarks(pr)) return null
  if (task.ending || task.readOnly) return null
  if (hosted.rounds >= policy.feedbackRounds) return hosted.askedAbout === troublesOf(hosted) ? null : 0
  return standingBackUntil(task, policy) ?? 0
}

function troublesOf({ waiting }: HostedPr): string {
  return waiting.map(({ id }) => id).join(' ')
}

function send(change: TaskChange, hosted: HostedPr): void {
  const items = hosted.waiting.splice(0).map(({ words }) => words)
  hosted.rounds += 1
  const next = text(hosted.byVigie ? 'tell_feedback_commit' : 'tell_feedback_push')
  tellFromVigie(change, { purpose: 'feedback', body: text('tell_feedback', { url: hosted.url, items, next }) })
  record(change, text('journal_feedback_sent', { number: String(hosted.number), count: items.length }))
}

export function passOnFeedback(change: TaskChange, { id, hosted }: Pr): void {
  if (!hosted) return
  if (hosted.rounds < change.policy.feedbackRounds) return send(change, hosted)
  hosted.askedAbout = troublesOf(hosted)
  raiseAsk(change, {
    kind: 'blocked',
    ref: `feedback:${id}`,
    cause: { type: 'feedback', pr: id },
    title: text('ask_feedback_rounds', { number: String(hosted.number), count: hosted.rounds }),
    text: text('list', { items: hosted.waiting.map(({ words }) => words) }),
  })
}

/** A person gives the agent its rounds again, with their advice if they have some. */
export function moreFeedbackRounds(change: TaskChange, prId: string, advice: string | null): void {
  const hosted = change.unit.prs.find(({ id }) => id === prId)?.hosted
  if (hosted) Object.assign(hosted, { rounds: 0, askedAbout: '' })
  if (hosted?.waiting.length) send(change, hosted)
  if (advice !== null) tellAgent(change, verbatim(advice))
}
