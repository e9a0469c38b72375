import { Bot, FolderGit2, Shield, SlidersHorizontal } from 'lucide-react'
import { type ReactNode, type SubmitEvent, useState } from 'react'
import { Link } from 'wouter'
import type { RepoView, TaskView, WorkspaceView } from '../../app/api.ts'
import { call, taskPath } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useDraft, usePreference } from '../data/use-stored.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Note, Problem } from '../ui/notes.tsx'
import { Select } from '../ui/select.tsx'
import { TextBox } from '../ui/text-box.tsx'
import { MoreOptions, NO_OPTIONS, type Options } from './options.tsx'

const AUTONOMIES = ['default', 'edits', 'full'] as const

interface Props {
  workspace: WorkspaceView
  repos: RepoView[]
  /** A prompt to start from, and the name under which its edits are kept. */
  start?: { draft: string; prompt: string }
  /** Shown under the field. */
  children?: ReactNode
}

export function LaunchForm({ workspace: { agents, defaultAgent }, repos, start, children }: Props): ReactNode {
  const [prompt, setPrompt] = useDraft(start?.draft ?? 'launch', start?.prompt)
  const [repoName, setRepoName] = usePreference('repo')
  const [agentName, setAgentName] = usePreference('agent')
  const [options, setOptions] = useState(NO_OPTIONS)
  const [showsMore, setShowsMore] = useState(false)
  const [launched, setLaunched] = useState<TaskView | null>(null)
  const { run, isBusy, error } = useAction(null)

  const repo = repos.find(({ name }) => name === repoName) ?? repos[0]
  const agent = agents.find(({ name }) => name === agentName) ?? agents.find(({ name }) => name === defaultAgent)
  const change = (part: Partial<Options>): void => setOptions({ ...options, ...part })
  const hiddenCount = [
    options.title,
    options.model,
    options.due,
    options.mayMergeAndDeploy,
    ...options.dependsOn,
  ].filter(Boolean).length

  function chooseAgent(name: string): void {
    setAgentName(name)
    change({ plan: false, autonomy: 'default', model: '' })
  }

  async function launch(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (!repo || !prompt.trim()) return
    await run(async () => {
      setLaunched(null)
      const task = await call('POST /api/tasks', {
        prompt,
        repo: repo.name,
        agent: agent?.name,
        plan: options.plan,
        autonomy: options.autonomy,
        mayMergeAndDeploy: options.mayMergeAndDeploy,
        title: options.title.trim() || undefined,
        model: options.model.trim() || undefined,
        dueAt: options.due ? new Date(options.due).toISOString() : undefined,
        dependsOn: options.dependsOn.map(({ id }) => id),
      })
      setLaunched(task)
      setPrompt('')
      setOptions(NO_OPTIONS)
    })
  }

  return (
    <form className="dock" aria-label={t.launch.form} onSubmit={launch}>
      <Problem error={error} />
      {options.autonomy === 'full' && <Note text={t.launch.fullWarning} />}
      {options.mayMergeAndDeploy && <Note text={t.launch.mayMergeWarning} />}
      <div className="composer">
        <TextBox
          rows={2}
          aria-label={t.launch.prompt}
          placeholder={t.launch.placeholder}
          value={prompt}
          readOnly={isBusy}
          onText={setPrompt}
        />
        {showsMore && <MoreOptions options={options} takesModel={agent?.model ?? false} onChange={change} />}
        <div className="composer-bar">
          <Select
            aria-label={t.launch.repo}
            icon={<FolderGit2 />}
            value={repo?.name}
            onChange={({ target }) => setRepoName(target.value)}
          >
            {repos.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          <Select
            aria-label={t.launch.agent}
            icon={<Bot />}
            value={agent?.name}
            onChange={({ target }) => chooseAgent(target.value)}
          >
            {agents.map(({ name, installed }) => (
              <option key={name} value={name}>
                {installed ? name : t.launch.notInstalled(name)}
              </option>
            ))}
          </Select>
          {agent?.autonomy && (
            <Select
              aria-label={t.launch.autonomy}
              icon={<Shield />}
              value={options.autonomy}
              onChange={({ target }) => change({ autonomy: AUTONOMIES[target.selectedIndex] ?? 'default' })}
            >
              {AUTONOMIES.map((level) => (
                <option key={level} value={level}>
                  {t.launch.autonomies[level]}
                </option>
              ))}
            </Select>
          )}
          {agent?.plan && (
            <label className="button quiet">
              <input
                type="checkbox"
                checked={options.plan}
                onChange={({ target }) => change({ plan: target.checked })}
              />
              {t.launch.plan}
            </label>
          )}
          <Button tone="quiet" aria-expanded={showsMore} onClick={() => setShowsMore(!showsMore)}>
            <SlidersHorizontal /> {t.launch.options} {hiddenCount > 0 && <span className="tag">{hiddenCount}</span>}
          </Button>
          <Button type="submit" tone="strong" isOff={isBusy || !prompt.trim()}>
            {t.launch.submit}
          </Button>
        </div>
      </div>
      <div className="dock-foot">
        {children}
        <p role="status">
          {launched && (
            <>
              {t.launch.launched}{' '}
              <Link className="link" href={taskPath(launched.id)}>
                {launched.title}
              </Link>
            </>
          )}
        </p>
        <p className="keys">
          <kbd>↵</kbd> {t.launch.keyLaunch} <kbd>⇧ ↵</kbd> {t.launch.keyBreak}
        </p>
      </div>
    </form>
  )
}
