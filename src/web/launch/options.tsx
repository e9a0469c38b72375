import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTasks } from '../data/queries.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Field } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'

/** What holds for one launch, and is never remembered. */
export interface Options {
  plan: boolean
  autonomy: keyof typeof t.launch.autonomies
  mayMergeAndDeploy: boolean
  title: string
  model: string
  /** In the person's own time zone, as the field gives it. */
  due: string
  dependsOn: { id: string; title: string }[]
}

export const NO_OPTIONS: Options = {
  plan: false,
  autonomy: 'default',
  mayMergeAndDeploy: false,
  title: '',
  model: '',
  due: '',
  dependsOn: [],
}

interface Props {
  options: Options
  takesModel: boolean
  onChange: (change: Partial<Options>) => void
}

export function MoreOptions({ options, takesModel, onChange }: Props): ReactNode {
  const { title, model, due, dependsOn, mayMergeAndDeploy } = options
  const { data: tasks = [] } = useTasks('active')
  const candidates = tasks.filter((task) => !dependsOn.some(({ id }) => id === task.id))
  return (
    <div className="launch-options">
      <Field
        label={t.launch.title}
        value={title}
        placeholder={t.launch.titlePlaceholder}
        onText={(title) => onChange({ title })}
      />
      {takesModel && (
        <Field
          label={t.launch.model}
          value={model}
          placeholder={t.launch.modelPlaceholder}
          onText={(model) => onChange({ model })}
        />
      )}
      <Field
        label={t.launch.due}
        type="datetime-local"
        max="9999-12-31T23:59"
        value={due}
        onText={(due) => onChange({ due })}
      />
      {candidates.length > 0 && (
        <div className="field">
          {t.launch.dependsOn}
          <Select
            aria-label={t.launch.dependsOn}
            value=""
            onChange={({ target }) =>
              onChange({ dependsOn: [...dependsOn, ...tasks.filter(({ id }) => id === target.value)] })
            }
          >
            <option value="">{t.launch.addDependency}</option>
            {candidates.map((task) => (
              <option key={task.id} value={task.id}>
                {task.title}
              </option>
            ))}
          </Select>
        </div>
      )}
      {dependsOn.length > 0 && (
        <div className="dependencies">
          {dependsOn.map((task) => (
            <Button
              key={task.id}
              aria-label={t.launch.removeDependency(task.title)}
              onClick={() => onChange({ dependsOn: dependsOn.filter((other) => other !== task) })}
            >
              <span>{task.title}</span> <X />
            </Button>
          ))}
        </div>
      )}
      <div className="launch-trust">
        <label>
          <input
            type="checkbox"
            checked={mayMergeAndDeploy}
            onChange={({ target }) => onChange({ mayMergeAndDeploy: target.checked })}
          />
          {t.launch.mayMerge}
        </label>
      </div>
    </div>
  )
}
