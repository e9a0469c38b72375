import { type Text, type TextParams, text } from './text/text.ts'
import { inWords } from './text/words.ts'

/**
 * Nothing can be stored just now. It is no `Refusal`, because it says nothing about what was asked: whoever meets one
 * records no failure, and tries again later.
 */
export class Outage extends Error {
  readonly text: Text

  constructor(code: 'storage_full' | 'storage_locked' | 'storage_failing', params: TextParams) {
    super(inWords(text(code, params)))
    this.text = text(code, params)
  }
}

/** No space, no quota left, or a limit on a file's size. */
const NO_ROOM = ['ENOSPC', 'EDQUOT', 'EFBIG']

/** The outage that an error stands for, if any. A file's error that names no path is taken to be about `place`. */
export function outageOf(error: unknown, place: string): Outage | null {
  if (error instanceof Outage) return error
  const { code = '', dest, path }: { code?: string; dest?: string; path?: string } = Object(error)
  return NO_ROOM.includes(code) ? new Outage('storage_full', { place: dest ?? path ?? place }) : null
}
