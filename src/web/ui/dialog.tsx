import { type ReactNode, useEffect, useId, useRef } from 'react'
import { t } from '../text/words.ts'
import { Button } from './button.tsx'

interface Props {
  title: string
  role?: 'alertdialog'
  onClose: (returnValue: string) => void
  children: ReactNode
}

/** Open for as long as it is rendered. A button in a `<form method="dialog">` closes it and gives the focus back. */
export function Dialog({ title, role, onClose, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  useEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal()
  }, [])
  return (
    <dialog
      ref={dialog}
      className="dialog"
      role={role}
      aria-labelledby={titleId}
      onClose={({ target, currentTarget }) => target === currentTarget && onClose(currentTarget.returnValue)}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  )
}

/** Ends with the button that closes the dialog. */
export function DialogButtons({ children }: { children?: ReactNode }): ReactNode {
  return (
    <form method="dialog" className="dialog-buttons">
      {children}
      <Button type="submit">{t.close}</Button>
    </form>
  )
}
