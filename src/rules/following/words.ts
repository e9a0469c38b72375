import { type Text, verbatim } from '../text/text.ts'

/** A receipt number marks where a message begins, so one inside the manager's words could start a false one. */
export function managersWords(words: string): Text {
  return verbatim(words.replace(/\[(?=[\s\p{Cf}]*vigie)/giu, '('))
}
