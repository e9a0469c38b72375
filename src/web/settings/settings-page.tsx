import type { ReactNode } from 'react'
import { Link, Redirect } from 'wouter'
import { useWorkspace } from '../data/queries.ts'
import { t } from '../text/words.ts'
import { ReadState } from '../ui/notes.tsx'
import { Page } from '../ui/page.tsx'
import { Notifications } from './notifications.tsx'
import { People } from './people.tsx'
import { Profile } from './profile.tsx'
import { Repositories } from './repositories.tsx'
import '../styles/settings.css'

const SECTIONS = [
  { name: 'you', href: '/settings', Content: Profile },
  { name: 'notifications', href: '/settings/notifications', Content: Notifications },
  { name: 'people', href: '/settings/people', Content: People },
  { name: 'repositories', href: '/settings/repositories', Content: Repositories },
] as const

export function SettingsPage({ section = 'you' }: { section: string | undefined }): ReactNode {
  const workspace = useWorkspace()
  if (!workspace.data) return <ReadState of={workspace} />
  const { role } = workspace.data.person
  // No task is a viewer's, so nothing would ever notify them.
  const offered = SECTIONS.filter(({ name }) => name !== 'notifications' || role !== 'viewer')
  const current = offered.find(({ name }) => name === section)
  if (!current) return <Redirect to="/settings" replace />
  return (
    <Page title={t.settings.title} className="settings">
      <nav className="settings-sections" aria-label={t.settings.title}>
        {offered.map(({ name, href }) => (
          <Link key={name} href={href} aria-current={name === section ? 'page' : undefined}>
            {t.settings.sections[name]}
          </Link>
        ))}
      </nav>
      <current.Content />
    </Page>
  )
}
