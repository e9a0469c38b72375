import { type ReactNode, type SubmitEvent, useId, useState } from 'react'
import type { GoalView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useDraft } from '../data/use-stored.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field } from '../ui/field.tsx'
import { Problem } from '../ui/notes.tsx'

function AbortDialog({ id, question, onClose }: { id: string; question: string; onClose: () => void }): ReactNode {
  const [reason, setReason] = useDraft(`abort:${id}`)
  const { run, isBusy, error } = useAction(null)
  const formId = useId()

  async function abort(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (!reason.trim() || !(await run(() => call('POST /api/goals/{id}/abort', { id, reason })))) return
    setReason('')
    onClose()
  }

  return (
    <Dialog title={t.goal.abortTitle} role="alertdialog" onClose={onClose}>
      <p className="muted">{question}</p>
      <form id={formId} onSubmit={abort}>
        <Field label={t.goal.reason} required maxLength={2000} value={reason} onText={setReason} />
      </form>
      <Problem error={error} />
      <form method="dialog" className="dialog-buttons">
        <Button type="submit">{t.cancel}</Button>
        <Button type="submit" form={formId} tone="strong" isOff={isBusy || !reason.trim()}>
          {t.goal.act.abort}
        </Button>
      </form>
    </Dialog>
  )
}

export function Controls({ goal: { id, controls, counts, execution } }: { goal: GoalView }): ReactNode {
  const { run, isBusy, error } = useAction(null)
  const [isAborting, setAborting] = useState(false)
  const abort = controls.find(({ act }) => act === 'abort')
  const ask = (act: 'pause' | 'resume' | 'run'): Promise<boolean> =>
    run(() => call(`POST /api/goals/{id}/${act}`, { id }))

  return (
    <div className="task-actions">
      {counts.held > 0 && execution === 'active' && (
        <Button tone="strong" isOff={isBusy} onClick={() => ask('run')}>
          {t.goal.run(counts.held)}
        </Button>
      )}
      {controls.map(({ act }) => (
        // Pause and Resume are one button, so that it keeps the focus.
        <Button
          key={act === 'abort' ? act : 'hold'}
          tone={({ pause: 'plain', resume: 'strong', abort: 'quiet' } as const)[act]}
          isOff={isBusy}
          onClick={() => (act === 'abort' ? setAborting(true) : ask(act))}
        >
          {t.goal.act[act]}
        </Button>
      ))}
      <Problem error={error} />
      {isAborting && abort && <AbortDialog id={id} question={abort.confirm} onClose={() => setAborting(false)} />}
    </div>
  )
}
