import { type ReactNode, type SubmitEvent, useState } from 'react'
import { call } from '../data/api.ts'
import { useRepos } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Field } from '../ui/field.tsx'
import { Note, Problem } from '../ui/notes.tsx'

export function AddRepo(): ReactNode {
  const [path, setPath] = useState('')
  const [name, setName] = useState('')
  const { run, isBusy, error } = useAction(null)

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (!(await run(() => call('POST /api/repos', { path: path.trim(), name: name.trim() || undefined })))) return
    setPath('')
    setName('')
  }

  return (
    <>
      <form className="form-row" onSubmit={add}>
        <Field
          label={t.setup.path}
          isLong
          required
          spellCheck={false}
          autoCapitalize="off"
          placeholder={t.setup.pathPlaceholder}
          value={path}
          onText={setPath}
        />
        <Field label={t.setup.repoName} placeholder={t.setup.repoNamePlaceholder} value={name} onText={setName} />
        <Button type="submit" tone="strong" isOff={isBusy}>
          {t.setup.addRepo}
        </Button>
      </form>
      <Problem error={error} />
    </>
  )
}

export function RepoList({ control }: { control?: (name: string) => ReactNode }): ReactNode {
  const { data: repos = [] } = useRepos()
  return (
    <ul className="rows">
      {repos.map(({ name, path, base, warnings }) => (
        <li key={name}>
          <div className="row-text">
            <p>
              <strong>{name}</strong> <span className="faint">{base}</span>
            </p>
            <p className="path">{path}</p>
            {warnings.map((warning) => (
              <Note key={warning} text={warning} />
            ))}
          </div>
          {control?.(name)}
        </li>
      ))}
    </ul>
  )
}
