import type { ReactNode } from 'react'
import type { ProposalView } from '../../app/api.ts'
import { t } from '../text/words.ts'

type ProposedTask = Extract<ProposalView['content'], { kind: 'tasks' }>['tasks'][number]

interface Props {
  tasks: ProposedTask[]
  ticked: number[]
  onTicked: (ticked: number[]) => void
}

/** A task only ever waits for earlier ones, so one pass in the right direction reaches them all. */
function toggled(tasks: ProposedTask[], ticked: number[], index: number): number[] {
  const next = new Set(ticked)
  if (next.delete(index)) {
    for (const [other, { after }] of tasks.entries()) if (!after.every((one) => next.has(one))) next.delete(other)
  } else {
    next.add(index)
    for (let other = index; other >= 0; other--)
      if (next.has(other)) for (const one of tasks[other]?.after ?? []) next.add(one)
  }
  return [...next]
}

/** Each prompt is shown whole: it is what the person agrees to, and the agent takes it as their words. */
export function ProposedTasks({ tasks, ticked, onTicked }: Props): ReactNode {
  return (
    <ul className="proposed-tasks">
      {tasks.map(({ title, prompt, repo, agent, plan, autonomy, parentTitle, after }, index) => (
        <li key={index} data-unticked={!ticked.includes(index) || undefined}>
          <div className="tagged">
            <label>
              <input
                type="checkbox"
                checked={ticked.includes(index)}
                onChange={() => onTicked(toggled(tasks, ticked, index))}
              />
              <strong>{title}</strong>
            </label>
            <span className="tag">{repo}</span>
            <span className="tag">{agent}</span>
            {plan && <span className="tag">{t.chat.proposal.plansFirst}</span>}
            {autonomy !== 'default' && (
              <span className={autonomy === 'full' ? 'tag is-failed' : 'tag'}>{t.launch.autonomies[autonomy]}</span>
            )}
            {parentTitle && <span className="faint">{t.tasks.subtaskOf(parentTitle)}</span>}
            {after.length > 0 && (
              <span className="faint">{t.chat.proposal.after(after.map((one) => tasks[one]?.title ?? ''))}</span>
            )}
          </div>
          <p className="words proposed-prompt">{prompt}</p>
        </li>
      ))}
    </ul>
  )
}
