import { type ReactNode, type SubmitEvent, useState } from 'react'
import { call } from '../data/api.ts'
import type { Person } from '../data/people.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { Dialog, DialogButtons } from '../ui/dialog.tsx'
import { Field } from '../ui/field.tsx'
import { Note, Problem } from '../ui/notes.tsx'
import { RoleSelect } from './role-select.tsx'
import { SignInLink } from './sign-in-link.tsx'

interface Props {
  person: Person
  isYou: boolean
  onClose: () => void
}

export function PersonDialog({ person, isYou, onClose }: Props): ReactNode {
  const { id, name } = person
  const [role, setRole] = useState(person.role)
  const [slack, setSlack] = useState(person.slack ?? '')
  const [outcome, setOutcome] = useState<{ link: string } | 'revoked' | null>(null)
  const { run, isBusy, error } = useAction(null)
  // Whoever runs the server stays an owner, and people cut themselves off from their own settings only.
  const isRemovable = !person.runsServer && !isYou

  async function save(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    const dialog = event.currentTarget.closest('dialog')
    if (await run(() => call('POST /api/people/{id}', { id, role, slack: slack.trim() || null }))) dialog?.close()
  }

  async function revoke(): Promise<void> {
    if (!(await confirmFirst(t.people.confirmRevoke(name), t.people.revoke))) return
    if (await run(() => call('POST /api/people/{id}/revoke', { id }))) setOutcome('revoked')
  }

  async function remove(): Promise<void> {
    if (await confirmFirst(t.people.confirmRemove(name), t.people.remove))
      await run(() => call('DELETE /api/people/{id}', { id }))
  }

  return (
    <Dialog title={name} onClose={onClose}>
      <form className="form-row" onSubmit={save}>
        {!person.runsServer && <RoleSelect value={role} onChange={setRole} />}
        <Field
          label={t.people.slack}
          spellCheck={false}
          placeholder={t.people.slackPlaceholder}
          value={slack}
          onText={setSlack}
        />
        <Button type="submit" tone="strong" isOff={isBusy}>
          {t.settings.save}
        </Button>
      </form>
      <p className="faint">{t.people.can[role]}</p>
      <Problem error={error} />
      <div className="stack" aria-live="polite">
        {outcome === 'revoked' ? (
          <Note text={t.people.revoked(name)} />
        ) : (
          outcome && <SignInLink label={t.people.linkFor(name)} link={outcome.link} />
        )}
      </div>
      <DialogButtons>
        {!isYou && (
          <>
            <Button
              tone="quiet"
              isOff={isBusy}
              onClick={() => run(async () => setOutcome(await call('POST /api/invitations', { name })))}
            >
              {t.people.newLink}
            </Button>
            <Button tone="quiet" isOff={isBusy} onClick={revoke}>
              {t.people.revoke}
            </Button>
          </>
        )}
        {isRemovable && (
          <Button tone="quiet" isOff={isBusy} onClick={remove}>
            {t.people.remove}
          </Button>
        )}
      </DialogButtons>
    </Dialog>
  )
}
