import type { AskView, GoalDetailView, InboxView, TaskDetailView, TaskView } from '../app/api.ts'
import { isOnCommand, revealed } from '../client/asks.ts'
import { clockTime, indented, printable, styled } from './output.ts'

const LABELS: Record<TaskView['label'], [name: string, style: Parameters<typeof styled>[0]]> = {
  needs_you: ['Needs you', 'yellow'],
  working: ['Working', 'green'],
  idle: ['Idle', 'dim'],
  queued: ['Queued', 'dim'],
  session_closed: ['Closed', 'red'],
  done: ['Done', 'dim'],
  abandoned: ['Abandoned', 'dim'],
}

const CHECK_MARKS = { passed: '✓', failed: '✗', skipped: '–' }

export const LABEL_NAMES = Object.keys(LABELS)

export function byNeed(one: TaskView, other: TaskView): number {
  return LABEL_NAMES.indexOf(one.label) - LABEL_NAMES.indexOf(other.label)
}

export function taskLine(task: TaskView): string {
  const [name, style] = LABELS[task.label]
  const since = task.label === 'idle' ? `, since ${clockTime(task.since)}` : ''
  const why = `${task.why.replace(/\s+/g, ' ')}${since}`
  return `${task.id}  ${styled(style, name.padEnd(9))}  ${styled('bold', task.title)}  ${styled('dim', why)}`
}

/** A choice is the agent's text, and may well be pasted into a shell. */
function quoted(answer: string): string {
  return /^\w+$/.test(answer) ? answer : `'${answer.replaceAll("'", "'\\''")}'`
}

function howToAnswer(ask: AskView): string {
  if (ask.terminal && ask.buttons.length === 0) return `Answer in the agent’s terminal: vigie attach ${ask.taskId}`
  const answers = [...ask.buttons.map(({ answer }) => quoted(answer)), ...(ask.reply ? ['TEXT'] : [])]
  const attach = ask.terminal ? `vigie attach ${ask.taskId}, or ` : ''
  return answers.length > 0 ? `${attach}vigie answer ${ask.id} ${answers.join(' | ')}` : `vigie close ${ask.id}`
}

/** A command that waits to be allowed is always shown, and exactly. */
export function askLines(ask: AskView, whole: boolean): string[] {
  const hasMore = ask.text && !ask.title.includes(ask.text) && (whole || isOnCommand(ask))
  const exact = isOnCommand(ask) ? revealed : String
  const isPlanLeftOut = ask.kind === 'plan' && !whole
  return [
    `  ${styled('yellow', ask.kind)}  ${printable(exact(ask.title))}`,
    ...(hasMore ? indented(exact(ask.text ?? '')) : []),
    ...(isPlanLeftOut ? [`    ${styled('dim', `Read it first: vigie show ${ask.taskId}`)}`] : []),
    ...(ask.problem ? indented(ask.problem) : []),
    ...(ask.typedAt ? [`    You wrote in the terminal at ${clockTime(ask.typedAt)}.`] : []),
    `    ${styled('dim', howToAnswer(ask))}`,
  ]
}

export function inboxLines({ lines, earlier }: InboxView): string[] {
  const block = (line: InboxView['lines'][number]): string[] => [
    `${styled('bold', line.name)}  ${styled('dim', line.subject.kind === 'goal' ? line.subject.id : (line.taskId ?? ''))}`,
    ...line.asks.flatMap((ask) => askLines(ask, false)),
  ]
  if (lines.length + earlier.length === 0) return ['Nothing needs you.']
  return [...lines.flatMap(block), ...(earlier.length > 0 ? ['', 'Since yesterday', ...earlier.flatMap(block)] : [])]
}

export function settledLine({ id, title, ending }: AskView): string {
  return `${id}  ${printable(title)}  ${styled('dim', ending ? `${ending.why}, ${clockTime(ending.at)}` : '')}`
}

export function item(line: string): string[] {
  return indented(line, 2)
}

export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', styled('bold', title), ...lines] : []
}

export function prLine(pr: NonNullable<GoalDetailView['pr']>): string {
  const facts = [
    `${pr.enqueued ? 'in the merge queue' : pr.state}, at ${pr.head.slice(0, 8)}`,
    pr.checks !== 'none' && `checks ${pr.checks}`,
    pr.conflicts && 'conflicts',
    pr.stale && `not checked since ${clockTime(pr.checkedAt)}`,
  ]
  return `${pr.url ?? pr.branch} → ${pr.base}: ${facts.filter(Boolean).join(', ')}`
}

export function taskDetailLines(task: TaskDetailView): string[] {
  const { certificate } = task
  const branch = task.branch ? `${task.branch}${task.base ? `, from ${task.base}` : ''}` : null
  const tokens = task.tokens > 0 ? `${task.tokens.toLocaleString('en')} tokens` : null
  return [
    taskLine(task),
    ...item([task.agent, task.repo, task.goal, branch, task.follows, tokens].filter(Boolean).join(' · ')),
    ...item(task.worktree),
    ...section('Note', task.notices.flatMap(item)),
    ...section(
      'Needs you',
      task.asks.flatMap((ask) => askLines(ask, true)),
    ),
    ...section(
      'Steps',
      task.steps.flatMap(({ text, status }) => item(`${{ done: '✓', active: '→', pending: '·' }[status]} ${text}`)),
    ),
    ...section(
      'Pull requests',
      task.prs.flatMap((pr) => item(prLine(pr))),
    ),
    ...section(
      'Tickets',
      task.tickets.flatMap(({ id, state, subject }) => item(`${id}  (${state}) ${subject}`)),
    ),
    ...section(
      'Subtasks',
      task.subtasks.flatMap(({ id, title, why }) => item(`${id}  ${title}: ${why}`)),
    ),
    ...section(
      'Amendments',
      task.amendments.flatMap(({ number, status, text }) => item(`${number}. (${status}) ${text}`)),
    ),
    ...section(
      'Files',
      task.files.flatMap(({ name, bytes }) => item(`${name} (${bytes} bytes)`)),
    ),
    ...section(
      certificate?.verified ? 'Certificate: verified' : 'Certificate: refused',
      certificate?.checks.flatMap(({ result, detail }) => item(`${CHECK_MARKS[result]} ${detail}`)) ?? [],
    ),
    ...section(
      'Messages',
      task.messages
        .slice(-10)
        .flatMap(({ id, status, statusAt, why, text }) => [
          `  ${styled('dim', `${id}  ${status === 'sent' ? 'sent, unproven' : status} ${clockTime(statusAt)}${why ? `: ${why}` : ''}`)}`,
          ...indented(text),
        ]),
    ),
  ]
}
