import type { GoalDetailView, GoalTaskView, GoalView, WorkLogEntryView } from '../app/api.ts'
import { askLines, item, prLine, section, taskLine } from './format.ts'
import { clockTime, indented, printable, styled } from './output.ts'

function stateOf({ progress, execution, needsYou }: GoalView): [name: string, style: Parameters<typeof styled>[0]] {
  if (execution === 'aborted') return ['Aborted', 'dim']
  if (progress === 'completed') return ['Completed', 'dim']
  if (execution === 'paused') return ['Paused', needsYou ? 'yellow' : 'dim']
  if (needsYou) return ['Needs you', 'yellow']
  return [progress === 'open' ? 'Open' : 'To merge', 'green']
}

export function goalLine(goal: GoalView): string {
  const [name, style] = stateOf(goal)
  const why = `${goal.counts.done}/${goal.counts.total} · ${goal.why.replace(/\s+/g, ' ')}`
  return `${goal.id}  ${styled(style, name.padEnd(9))}  ${styled('bold', goal.title)}  ${styled('dim', why)}`
}

function goalTaskLines(task: GoalTaskView): string[] {
  const { integration, dependsOn, attempt } = task
  const facts = [
    `${integration.state.replace('_', ' ')}: ${integration.why.split('\n', 1)[0]}`,
    dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
    attempt > 1 && `attempt ${attempt}`,
  ]
  return [`  ${taskLine(task)}`, `          ${styled('dim', facts.filter(Boolean).join(' · '))}`]
}

export function goalDetailLines(goal: GoalDetailView): string[] {
  const tokens = goal.tokens > 0 && `${goal.tokens.toLocaleString('en')} tokens`
  return [
    goalLine(goal),
    ...item([goal.repo, `${goal.branch} → ${goal.target}`, goal.agent, tokens].filter(Boolean).join(' · ')),
    ...section('Note', goal.notices.flatMap(item)),
    ...section(
      'Needs you',
      goal.asks.flatMap((ask) => askLines(ask, ask.kind !== 'merge')),
    ),
    ...section('Purpose', item(goal.purpose)),
    ...section(
      'Criteria',
      goal.criteria.flatMap(({ text, checked }) => [
        ...item(`${checked ? '✓' : '·'} ${text}`),
        ...(checked ? indented(checked) : []),
      ]),
    ),
    ...section('For you to check', goal.completion?.forPerson.flatMap(item) ?? []),
    ...section('Out of scope', goal.outOfScope.flatMap(item)),
    ...section('Constraints', goal.constraints.flatMap(item)),
    ...section('Tasks', goal.tasks.filter(({ removed }) => !removed).flatMap(goalTaskLines)),
    ...section('Pull request', goal.pr ? item(prLine(goal.pr)) : []),
  ]
}

export function workLogLines({ at, by, text, evidence }: WorkLogEntryView): string[] {
  return [
    `${styled('dim', `${clockTime(at)} ${by.padEnd(7)}`)} ${printable(text)}`,
    ...(evidence ? indented(evidence, 14) : []),
  ]
}
