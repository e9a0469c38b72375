import type { ComponentProps, ReactNode } from 'react'

interface Props extends ComponentProps<'button'> {
  /** `need` and `need-soft` carry the accent, which is kept for what needs the person. */
  tone?: 'plain' | 'quiet' | 'strong' | 'need' | 'need-soft'
  /** Unlike `disabled`, it leaves the focus where it is. */
  isOff?: boolean
}

export function Button({ tone = 'plain', isOff = false, className = '', onClick, ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      {...rest}
      className={`button ${tone} ${className}`}
      aria-disabled={isOff || undefined}
      onClick={isOff ? (event) => event.preventDefault() : onClick}
    />
  )
}
