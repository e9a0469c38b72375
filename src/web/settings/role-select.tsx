import type { ReactNode } from 'react'
import type { Person } from '../data/people.ts'
import { t } from '../text/words.ts'
import { Select } from '../ui/select.tsx'

type Role = Person['role']

const ROLES: Role[] = ['viewer', 'member', 'owner']

export function RoleSelect({ value, onChange }: { value: Role; onChange: (role: Role) => void }): ReactNode {
  return (
    <div className="field is-short">
      {t.people.role}
      <Select
        aria-label={t.people.role}
        value={value}
        onChange={({ target }) => onChange(ROLES[target.selectedIndex] ?? value)}
      >
        {ROLES.map((role) => (
          <option key={role} value={role}>
            {t.people.roles[role]}
          </option>
        ))}
      </Select>
    </div>
  )
}
