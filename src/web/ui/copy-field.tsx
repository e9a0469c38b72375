import { Check, Copy } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { t } from '../text/words.ts'
import { Button } from './button.tsx'

export function CopyField({ label, value }: { label: string; value: string }): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const [copied, setCopied] = useState<string | null>(null)

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(value)
      setCopied(value)
    } catch {
      // With no access to the clipboard, the person can still copy a selection.
      field.current?.focus()
    }
  }

  return (
    <div className="form-row">
      <label className="field is-long">
        {label}
        <input ref={field} readOnly value={value} onFocus={({ target }) => target.select()} />
      </label>
      <Button onClick={copy}>
        {copied === value ? <Check /> : <Copy />}
        <span aria-live="polite">{copied === value ? t.copied : t.copy}</span>
      </Button>
    </div>
  )
}
