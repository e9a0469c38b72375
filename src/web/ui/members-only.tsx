import type { ReactNode } from 'react'
import { useCanWrite } from '../data/people.ts'

/** Around any control that a viewer would be refused. */
export function MembersOnly({ children }: { children: ReactNode }): ReactNode {
  return useCanWrite() ? children : null
}
