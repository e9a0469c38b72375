import { type ReactNode, type SubmitEvent, useState } from 'react'
import { call } from '../data/api.ts'
import { type Person, usePeople } from '../data/people.ts'
import { useWorkspace } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { formatTime } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Field } from '../ui/field.tsx'
import { Problem, ReadState } from '../ui/notes.tsx'
import { Panel } from './panel.tsx'
import { PersonDialog } from './person-dialog.tsx'
import { RoleSelect } from './role-select.tsx'
import { SignInLink } from './sign-in-link.tsx'

function Invitation(): ReactNode {
  const [name, setName] = useState('')
  const [role, setRole] = useState<Person['role']>('viewer')
  const [made, setMade] = useState<{ name: string; link: string } | null>(null)
  const { run, isBusy, error } = useAction(null)

  async function invite(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    setMade(null)
    if (await run(async () => setMade(await call('POST /api/invitations', { name, role })))) setName('')
  }

  return (
    <>
      <form className="form-row" onSubmit={invite}>
        <Field label={t.settings.name} required maxLength={60} autoComplete="off" value={name} onText={setName} />
        <RoleSelect value={role} onChange={setRole} />
        <Button type="submit" tone="strong" isOff={isBusy}>
          {t.people.makeLink}
        </Button>
      </form>
      <p className="faint">{t.people.can[role]}</p>
      <Problem error={error} />
      <div className="stack" aria-live="polite">
        {made && <SignInLink label={t.people.linkFor(made.name)} link={made.link} />}
      </div>
    </>
  )
}

function standingOf({ status, invitedUntil }: Person): string | null {
  if (invitedUntil && Date.parse(invitedUntil) > Date.now()) return t.people.invitedUntil(formatTime(invitedUntil))
  return status === 'invited' ? t.people.lapsed : null
}

function Row({ person, isYou, canManage }: { person: Person; isYou: boolean; canManage: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const { name, role, email, slack } = person
  const facts = [t.people.roles[role], email, slack && t.people.slackIs(slack), standingOf(person)]
  return (
    <li>
      <div className="row-text">
        <p className="tagged">
          <strong>{name}</strong> {isYou && <span className="tag">{t.actor.person}</span>}
        </p>
        <p className="faint">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      {canManage && <Button onClick={() => setOpen(true)}>{t.people.manage}</Button>}
      {canManage && isOpen && <PersonDialog person={person} isYou={isYou} onClose={() => setOpen(false)} />}
    </li>
  )
}

export function People(): ReactNode {
  const people = usePeople()
  const you = useWorkspace().data?.person
  const isOwner = you?.role === 'owner'
  return (
    <>
      <Panel title={t.settings.sections.people} hint={isOwner ? t.people.hint : t.people.askAnOwner}>
        <ReadState of={people} />
        <ul className="rows">
          {people.data?.map((person) => (
            <Row key={person.id} person={person} isYou={person.id === you?.id} canManage={isOwner} />
          ))}
        </ul>
      </Panel>
      {isOwner && (
        <Panel title={t.people.invite} hint={t.people.inviteHint}>
          <Invitation />
        </Panel>
      )}
    </>
  )
}
