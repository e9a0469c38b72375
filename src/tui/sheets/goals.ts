import type { GoalView } from '../../app/api.ts'
import { span, wrap } from '../rows/row.ts'
import { dotted, sentence } from '../rows/thread.ts'
import { t } from '../text/words.ts'
import { confirmFirst } from './confirm.ts'
import type { Desk, Option, Sheet } from './sheet.ts'

function stateOf(goal: GoalView): string {
  const { done, total } = goal.counts
  const going = goal.progress === 'awaiting_merge' ? 'awaiting_merge' : 'running'
  return dotted(
    t.goals.state[goal.execution === 'paused' ? 'paused' : going],
    total > 0 && t.goals.tasks({ done, count: total }),
  )
}

function reasonSheet(desk: Desk, { id, title }: GoalView, question: string): Sheet {
  const field = `abort ${id}`
  const submit = (reason: string): void =>
    confirmFirst(desk, `${question}\n\n${t.goals.reasonIs(reason)}`, t.goals.act.abort, () =>
      desk.carryOut(
        () => desk.mirror.call('POST /api/goals/{id}/abort', { id, reason }),
        t.goals.receipt({ deed: t.goals.done.abort, title }),
        field,
      ),
    )
  return {
    identity: field,
    title: t.goals.whyAbort(title),
    options: [],
    field: { id: field, label: t.goals.reason, submit },
    keys: t.sheet.fieldKeys,
  }
}

function controlsOf(desk: Desk, goal: GoalView): Option[] {
  const { id, title, counts, execution } = goal
  const ask = (act: 'pause' | 'resume' | 'run', deed: string): Promise<void> =>
    desk.carryOut(() => desk.mirror.call(`POST /api/goals/{id}/${act}`, { id }), t.goals.receipt({ deed, title }))
  const controls = goal.controls.map(({ act, confirm }) => ({
    id: act,
    label: [span(t.goals.act[act]), span(`  ${t.goals.hint[act]}`, 'dim')],
    run: () => (act === 'abort' ? desk.open(() => reasonSheet(desk, goal, confirm)) : ask(act, t.goals.done[act])),
  }))
  const run = { id: 'run', label: [span(t.goals.run(counts.held))], run: () => ask('run', t.goals.ran) }
  return counts.held > 0 && execution === 'active' ? [...controls, run] : controls
}

function goalSheet(desk: Desk, opened: GoalView): Sheet {
  const { goals, canWrite } = desk.mirror
  const goal = goals.find(({ id }) => id === opened.id)
  const lines = goal
    ? [
        stateOf(goal),
        goal.why,
        t.goals.branch({ repo: goal.repo, branch: goal.branch, target: goal.target }),
        !canWrite && t.input.viewer,
      ]
    : [t.goals.gone]
  const options = goal && canWrite ? controlsOf(desk, goal) : []
  return {
    identity: opened.id,
    title: opened.title,
    body: (width) => lines.flatMap((line) => (line ? wrap(width, span(line)) : [])),
    options,
    keys: options.length > 0 ? t.sheet.keys : t.sheet.backKeys,
  }
}

export function goalsSheet(desk: Desk): Sheet {
  const { goals } = desk.mirror
  return {
    identity: 'goals',
    title: t.goals.title,
    body: (width) => (goals.length > 0 ? [] : wrap(width, ...sentence(t.goals.none, 'dim'))),
    options: goals.map((goal) => ({
      id: goal.id,
      label: [span(goal.title), span(`  ${stateOf(goal)}`, goal.needsYou ? 'need' : 'dim')],
      detail: goal.why,
      run: () => desk.open(() => goalSheet(desk, goal)),
    })),
    safe: goals[0]?.id,
    keys: t.sheet.listKeys,
  }
}
