import type { ReactNode } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { TaskTickets } from '../queue/task-tickets.tsx'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import { LabelIcon } from '../ui/label-icon.tsx'
import { Plan } from '../ui/plan.tsx'
import { Section } from '../ui/section.tsx'
import { WebLink } from '../ui/web-link.tsx'
import { Amendments } from './amendments.tsx'
import { Certificate } from './certificate.tsx'
import { Checkpoints } from './checkpoints.tsx'
import { Files } from './files.tsx'
import { Prs } from './prs.tsx'
import { Subtasks } from './subtasks.tsx'

const STEP_LABELS = { pending: 'idle', active: 'working', done: 'done' } as const

function Steps({ steps }: Pick<TaskDetailView, 'steps'>): ReactNode {
  return (
    <ol className="ticks">
      {steps.map(({ text, status }, index) => (
        <li key={index} className={`step-${status}`}>
          <span role="img" aria-label={t.task.step[status]}>
            <LabelIcon label={STEP_LABELS[status]} />
          </span>
          <div>{text}</div>
        </li>
      ))}
    </ol>
  )
}

/** What the task has produced, then how far it is, then what it set out to do. */
export function Work({ task }: { task: TaskDetailView }): ReactNode {
  const { summary, milestone, certificate, files, steps, plan, asks } = task
  return (
    <>
      {summary && (
        <Section title={t.task.summary}>
          <p className="words">{summary}</p>
        </Section>
      )}
      {milestone && !summary && (
        <Section title={t.task.milestone}>
          <p className="words">
            {milestone.text} {milestone.link && <WebLink href={milestone.link}>{milestone.link}</WebLink>}
          </p>
        </Section>
      )}
      {certificate && (
        <Section title={t.task.certificate}>
          <Certificate certificate={certificate} />
        </Section>
      )}
      <Prs task={task} />
      <TaskTickets tickets={task.tickets} />
      {files.length > 0 && (
        <Section title={t.task.files}>
          <Files id={task.id} files={files} />
        </Section>
      )}
      {steps.length > 0 && (
        <Section title={t.task.steps}>
          <Steps steps={steps} />
        </Section>
      )}
      <Amendments amendments={task.amendments} />
      <Subtasks task={task} />
      {plan && !asks.some(({ kind }) => kind === 'plan') && (
        <Fold title={t.task.plan}>
          <div className="sheet">
            <Plan text={plan} />
          </div>
        </Fold>
      )}
      {task.prompt && (
        <Fold title={t.task.prompt}>
          <p className="sheet words">{task.prompt}</p>
        </Fold>
      )}
      <Checkpoints checkpoints={task.checkpoints} />
    </>
  )
}
