import type { ReactNode, SubmitEvent } from 'react'
import { Link } from 'wouter'
import type { TaskDetailView } from '../../app/api.ts'
import { call, taskPath } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useDraft } from '../data/use-stored.ts'
import { t } from '../text/en.ts'
import { Button } from '../ui/button.tsx'
import { Fold } from '../ui/fold.tsx'
import { LabelIcon } from '../ui/label-icon.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Problem } from '../ui/notes.tsx'
import { TextBox } from '../ui/text-box.tsx'
import { Section } from './section.tsx'

function AddSubtask({ parent }: { parent: string }): ReactNode {
  const [prompt, setPrompt] = useDraft(`subtask:${parent}`)
  const { run, isBusy, error } = useAction(parent)

  async function launch(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (prompt.trim() && (await run(() => call('POST /api/tasks', { parent, prompt })))) setPrompt('')
  }

  return (
    <form className="add-subtask" onSubmit={launch}>
      <div className="reply">
        <TextBox
          rows={1}
          aria-label={t.subtasks.prompt}
          placeholder={t.subtasks.placeholder}
          value={prompt}
          readOnly={isBusy}
          onText={setPrompt}
        />
        <Button type="submit" isOff={isBusy || !prompt.trim()}>
          {t.launch.submit}
        </Button>
      </div>
      <p className="faint">{t.subtasks.start}</p>
      <Problem error={error} />
    </form>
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
