import type { ReactNode } from 'react'
import { t } from '../text/words.ts'
import { CopyField } from '../ui/copy-field.tsx'
import { Note } from '../ui/notes.tsx'
import { QrCode } from './qr-code.tsx'

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]']

/** A code is only drawn for an address that another device can reach. */
export function SignInLink({ label, link }: { label: string; link: string }): ReactNode {
  const isLocal = LOOPBACK.includes(new URL(link).hostname)
  return (
    <>
      <CopyField label={label} value={link} />
      {isLocal ? <Note text={t.settings.localOnly} /> : <QrCode text={link} label={t.settings.qrCode} />}
    </>
  )
}
