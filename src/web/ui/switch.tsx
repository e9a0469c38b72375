import { type ReactNode, useId } from 'react'

interface Props<Value extends string> {
  label: string
  /** Each value, with its words. */
  options: Record<Value, string>
  value: Value
  onChange: (value: Value) => void
}

/** One of a few values. These are radio buttons, so the arrow keys move between them. */
export function Switch<Value extends string>({ label, options, value, onChange }: Props<Value>): ReactNode {
  const name = useId()
  return (
    <div className="switch" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </div>
  )
}
