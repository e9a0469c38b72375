import type { ComponentProps, ReactNode } from 'react'

interface Props extends ComponentProps<'input'> {
  label: string
  isLong?: boolean
  onText: (text: string) => void
}

export function Field({ label, isLong = false, onText, ...rest }: Props): ReactNode {
  return (
    <label className={isLong ? 'field is-long' : 'field'}>
      {label}
      <input {...rest} onChange={({ target }) => onText(target.value)} />
    </label>
  )
}
