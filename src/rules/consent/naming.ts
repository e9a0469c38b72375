import { either, matches } from '../asks/choices/patterns.ts'
import { tokensOf } from '../asks/choices/tokens.ts'
import { ASSENT, listed, POLITE } from './listed.ts'
import { COMMON, VERBS } from './vocabulary.ts'

// These are too often the telling words of a title: "log", "clean", "group".
const { withdraw: _, record: __, tidy: ___, ...TASK_VERBS } = VERBS
const TELLS_NOTHING = either(
  ASSENT,
  POLITE,
  listed(COMMON),
  ...Object.values(TASK_VERBS).map(({ first }) => listed(first)),
)
const LONG_ENOUGH = /\d|[a-z]{3}|[\p{sc=Han}\p{scx=Katakana}]{2}/u
const CHARACTERS_READ = 2000

function tellingWords(written: string): string[] {
  const plain = written.slice(0, CHARACTERS_READ).normalize('NFKC').replace(/['’]/g, ' ')
  return [...new Intl.Segmenter('ja', { granularity: 'word' }).segment(plain)]
    .map(({ segment }) => tokensOf(segment))
    .filter((tokens) => LONG_ENOUGH.test(tokens.join('')) && !matches(TELLS_NOTHING, tokens))
    .map((tokens) => tokens.join(''))
}

/** Whether the message points at the thing with this name, by its id or words of its title, and at none of the others. */
export function singlesOut(message: string, name: string, others: string[]): boolean {
  const said = new Set(tellingWords(message))
  const saidOf = (named: string): Set<string> => new Set(tellingWords(named).filter((word) => said.has(word)))
  const own = saidOf(name)
  const fitsLess = (other: Set<string>): boolean => other.size < own.size && [...other].every((word) => own.has(word))
  return own.size > 0 && others.map(saidOf).every(fitsLess)
}

/** Whether the message holds the thing's id, or a telling word of its name. */
export function mentions(message: string, name: string): boolean {
  return singlesOut(message, name, [])
}

/** What a person may call a task or a goal by. */
export function namesOf({ id, title }: { id: string; title: string }): string {
  return `${id}\n${title}`
}
