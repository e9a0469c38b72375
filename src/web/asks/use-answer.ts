import type { AskView } from '../../app/api.ts'
import { closesPr } from '../../client/asks.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useJustChanged } from '../steady/use-just-changed.ts'
import { t } from '../text/words.ts'
import { confirmFirst } from '../ui/confirm.tsx'

export type AskButton = AskView['buttons'][number]

export interface Answering {
  press: (button: AskButton) => Promise<boolean>
  reply: (text: string) => Promise<boolean>
  close: () => Promise<boolean>
  isOff: boolean
  error: Error | null
}

/** Only a PR on GitHub has a number, and its merge ask's title gives it. */
function closingQuestion({ title }: AskView): string {
  const number = /^[^#]*PR #(\d+)/.exec(title)?.[1]
  return number ? t.ask.confirmCloseOnGitHub(Number(number)) : t.ask.confirmClosePr
}

/** Each act holds the version that was on screen at the click, whatever comes in during a confirmation. */
export function useAnswer(ask: AskView, isGone: boolean): Answering {
  const { id, version, taskId } = ask
  const { run, isBusy, error } = useAction(taskId)
  const isUnread = useJustChanged(`${id}:${version}`)
  const isOff = isBusy || isGone || isUnread

  async function send(answer: string, asText: boolean): Promise<boolean> {
    return !isOff && run(() => call('POST /api/asks/{id}/answer', { id, version, answer, asText }))
  }

  async function press({ answer, label, confirm }: AskButton): Promise<boolean> {
    if (confirm && !(await confirmFirst(confirm, label))) return false
    return send(answer, false)
  }

  async function close(): Promise<boolean> {
    if (closesPr(ask) && !(await confirmFirst(closingQuestion(ask), t.ask.closePr))) return false
    return run(() => call('POST /api/asks/{id}/close', { id, version }))
  }

  return { press, reply: (text) => send(text, true), close, isOff, error }
}

export function isOnResult({ kind }: AskView): boolean {
  return kind === 'merge' || kind === 'review'
}

/** The agent's own choices are their own labels; Vigie's verbs are put into words. */
export function offersChoices({ kind, buttons }: AskView): boolean {
  return buttons.length > 0 && (kind === 'question' || buttons.every(({ answer, label }) => answer === label))
}
