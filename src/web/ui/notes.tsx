import { CircleAlert, Info } from 'lucide-react'
import type { ReactNode } from 'react'
import { hasStatus } from '../data/api.ts'
import { t } from '../text/words.ts'
import { Button } from './button.tsx'

/** A sentence of Vigie's own, whose commands are between backticks. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))
}

export function Problem({ error }: { error: Error | string | null }): ReactNode {
  if (!error) return null
  return (
    <p className="note problem" role="alert">
      <CircleAlert />
      <span>
        <Sentence text={typeof error === 'string' ? error : error.message} />
      </span>
    </p>
  )
}

export function Note({ text }: { text: string }): ReactNode {
  return (
    <p className="note">
      <Info />
      <span>
        <Sentence text={text} />
      </span>
    </p>
  )
}

export interface Reading {
  data: unknown
  error: Error | null
  refetch: () => unknown
}

/** Shows a read that is on its way or has failed. A lost server is said once, for the whole page. */
export function ReadState({ of: { data, error, refetch } }: { of: Reading }): ReactNode {
  if (!error) return data === undefined && <p className="loading">{t.loading}</p>
  if (data !== undefined && hasStatus(error, 0)) return null
  return (
    <div className="read-failed">
      <Problem error={error} />
      {!hasStatus(error, 404) && <Button onClick={() => refetch()}>{t.tryAgain}</Button>}
    </div>
  )
}
