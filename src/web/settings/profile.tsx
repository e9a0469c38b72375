import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { type ReactNode, type SubmitEvent, useState } from 'react'
import type { Api } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { CopyField } from '../ui/copy-field.tsx'
import { Field } from '../ui/field.tsx'
import { Problem, ReadState } from '../ui/notes.tsx'
import { Switch } from '../ui/switch.tsx'
import { Panel } from './panel.tsx'
import { SignInLink } from './sign-in-link.tsx'
import { useTheme } from './use-theme.ts'

type Me = Api['GET /api/me']['output']

export function useMe(): UseQueryResult<Me> {
  return useQuery({ queryKey: ['unit', 'me'], queryFn: () => call('GET /api/me') })
}

function Identity({ me }: { me: Me }): ReactNode {
  const [name, setName] = useState(me.name)
  const [email, setEmail] = useState(me.email ?? '')
  const [wasSaved, setSaved] = useState(false)
  const { run, isBusy, error } = useAction(null)
  const isChanged = name.trim() !== me.name || email.trim() !== (me.email ?? '')

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    setSaved(await run(() => call('POST /api/me', { name, email: email.trim() || null })))
  }

  return (
    <>
      <form className="form-row" onSubmit={save}>
        <Field label={t.settings.name} required maxLength={60} autoComplete="name" value={name} onText={setName} />
        <Field label={t.settings.email} type="email" autoComplete="email" value={email} onText={setEmail} />
        <Button type="submit" isOff={isBusy || !isChanged}>
          {t.settings.save}
        </Button>
      </form>
      <p className="faint" role="status">
        {wasSaved && !isChanged && t.settings.saved}
      </p>
      <Problem error={error} />
    </>
  )
}

/** Each is named in itself, for whoever cannot read the page as it is. */
const LANGUAGE_NAMES = { en: 'English', fr: 'Français', ja: '日本語' }

function LanguagePicker({ language }: Pick<Me, 'language'>): ReactNode {
  const { run, error } = useAction(null)
  return (
    <>
      <Switch
        label={t.settings.language}
        options={{ automatic: t.settings.automatic, ...LANGUAGE_NAMES }}
        value={language ?? 'automatic'}
        onChange={(chosen) => run(() => call('POST /api/me', { language: chosen === 'automatic' ? null : chosen }))}
      />
      <Problem error={error} />
    </>
  )
}

/** The link is as good as a password, so it only shows when asked for. */
function OtherDevice({ link }: Pick<Me, 'link'>): ReactNode {
  const [isShown, setShown] = useState(false)
  return (
    <>
      <Button aria-expanded={isShown} onClick={() => setShown(!isShown)}>
        {isShown ? t.settings.hideLink : t.settings.showLink}
      </Button>
      {isShown && <SignInLink label={t.settings.link} link={link} />}
    </>
  )
}

function Renewal(): ReactNode {
  const { run, isBusy, error } = useAction(null)

  async function renew(): Promise<void> {
    if (!(await confirmFirst(t.settings.confirmRenew, t.settings.renew))) return
    await run(async () => {
      const { token } = await call('POST /api/me/token')
      location.replace(`/settings?${new URLSearchParams({ token })}`)
    })
  }

  return (
    <>
      <Button isOff={isBusy} onClick={renew}>
        {t.settings.renew}
      </Button>
      <Problem error={error} />
    </>
  )
}

export function Profile(): ReactNode {
  const query = useMe()
  const [theme, setTheme] = useTheme()
  const me = query.data
  if (!me) return <ReadState of={query} />
  return (
    <>
      <Panel title={t.settings.profile} hint={t.people.youAre[me.role]}>
        <Identity me={me} />
      </Panel>
      <Panel title={t.settings.language} hint={t.settings.languageHint}>
        <LanguagePicker language={me.language} />
      </Panel>
      <Panel title={t.settings.theme} hint={t.settings.themeHint}>
        <Switch label={t.settings.theme} options={t.settings.themes} value={theme} onChange={setTheme} />
      </Panel>
      <Panel title={t.settings.phone} hint={t.settings.phoneHint}>
        <OtherDevice link={me.link} />
      </Panel>
      <Panel title={t.settings.feed} hint={t.settings.feedHint}>
        <CopyField label={t.settings.feedAddress} value={me.calendar} />
      </Panel>
      <Panel title={t.settings.token} hint={t.settings.tokenHint}>
        <Renewal />
      </Panel>
    </>
  )
}
