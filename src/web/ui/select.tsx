import { ChevronDown } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

export function Select({ icon, ...rest }: ComponentProps<'select'> & { icon?: ReactNode }): ReactNode {
  return (
    <span className="select">
      {icon}
      <select {...rest} />
      <ChevronDown />
    </span>
  )
}
