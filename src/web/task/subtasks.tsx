import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { TaskDetailView } from '../../app/api.ts'
import { call, taskPath } from '../data/api.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import { LabelIcon } from '../ui/label-icon.tsx'
import { LineForm } from '../ui/line-form.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Section } from '../ui/section.tsx'

function AddSubtask({ parent }: { parent: string }): ReactNode {
  return (
    <LineForm
      draft={`subtask:${parent}`}
      taskId={parent}
      label={t.subtasks.prompt}
      placeholder={t.subtasks.placeholder}
      verb={t.launch.submit}
      send={(prompt) => call('POST /api/tasks', { parent, prompt })}
    >
      <p className="faint">{t.subtasks.start}</p>
    </LineForm>
  )
}

export function Subtasks({ task: { id, can, subtasks } }: { task: TaskDetailView }): ReactNode {
  return (
    <>
      {subtasks.length > 0 && (
        <Section title={t.subtasks.title}>
          <ul className="rows subtasks">
            {subtasks.map(({ id, title, label, why }) => (
              <li key={id}>
                <LabelIcon label={label} />
                <div className="row-text">
                  <Link className="link" href={taskPath(id)}>
                    {title}
                  </Link>
                  <p className="faint">
                    <span className={`is-${label}`}>{t.label[label]}</span> · {why}
                  </p>
                </div>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {can.includes('add_subtask') && (
        <MembersOnly>
          <Fold title={t.subtasks.add}>
            <AddSubtask parent={id} />
          </Fold>
        </MembersOnly>
      )}
    </>
  )
}
