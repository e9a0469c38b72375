import type { AskView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useJustChanged } from '../steady/use-just-changed.ts'
import { t } from '../text/en.ts'
import { confirmFirst } from '../ui/confirm.tsx'

export type AskButton = AskView['buttons'][number]

export interface Answering {
  press: (button: AskButton) => Promise<boolean>
  reply: (text: string) => Promise<boolean>
  close: () => Promise<boolean>
  isOff: boolean
  error: Error | null
}

/** Each act holds the version that was on screen at the click, whatever comes in during a confirmation. */
export function useAnswer({ id, version, taskId, kind, source, choices }: AskView, isGone: boolean): Answering {
  const { run, isBusy, error } = useAction(taskId)
  const isUnread = useJustChanged(`${id}:${version}`)
  const isOff = isBusy || isGone || isUnread

  async function reply(answer: string): Promise<boolean> {
    return !isOff && run(() => call('POST /api/asks/{id}/answer', { id, version, answer }))
  }

  async function press({ answer, label, confirm }: AskButton): Promise<boolean> {
    const isUnverifiedAccept = kind === 'blocked' && source === 'server' && answer === 'accept'
    const question = confirm ?? (isUnverifiedAccept ? t.act.confirmAccept : null)
    if (question && !(await confirmFirst(question, label))) return false
    return reply(answer)
  }

  async function close(): Promise<boolean> {
    if (closesPr({ kind, choices }) && !(await confirmFirst(t.ask.confirmClosePr, t.ask.closePr))) return false
    return run(() => call('POST /api/asks/{id}/close', { id, version }))
  }

  return { press, reply, close, isOff, error }
}

export function closesPr({ kind, choices }: Pick<AskView, 'kind' | 'choices'>): boolean {
  return kind === 'merge' && choices.includes('merge')
}

/** The agent's own choices are their own labels; Vigie's verbs are put into words. */
export function offersChoices({ kind, buttons }: AskView): boolean {
  return buttons.length > 0 && (kind === 'question' || buttons.every(({ answer, label }) => answer === label))
}
