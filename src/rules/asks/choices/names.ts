import { type Label, RECOMMENDED } from './labels.ts'
import { either, optional, type Pattern, phrases, repeated, sequence } from './patterns.ts'
import { tokensOf } from './tokens.ts'
import { words } from './words.ts'

const ARTICLE = words((language) => language.articles)
const MARKER = words((language) => language.markers)
const COUNTER = words((language) => language.counters)
const NOUN = words((language) => language.nouns)
const LAST = words((language) => language.last)
const NOTHING = either()

/** The ways to refer to one choice. */
export interface Names {
  /** "Rename the databases", or "oui" for "Yes". */
  label: Pattern
  /** "B", "option 2", "the second one". */
  position: Pattern
  /** "Two", "second": only on their own, since "pick one" and "I'll go first" choose nothing. */
  alone: Pattern
  /** Its letter or number where that may mean something else, as "3" does among 2, 4 and 8. */
  doubtful: Pattern
}

export function namesOf(label: Label, index: number, labels: Label[]): Names {
  const letter = index < 26 ? String.fromCharCode('a'.charCodeAt(0) + index) : ''
  const signs = [letter, String(index + 1), label.ownSign ?? '']
  const doubtfulSigns = signs.filter((sign) => isDoubtful(sign, label, labels))
  const sureSigns = signs.filter((sign) => !doubtfulSigns.includes(sign))
  const numeral = words((language) => language.numerals[index])
  const cardinal = words((language) => language.cardinals[index])
  const sign = either(phrases(signs), numeral)
  const ordinal = either(
    words((language) => language.ordinals[index]),
    labels.length === 2 ? words((language) => language.formerAndLatter[index]) : NOTHING,
  )
  const described = either(index === labels.length - 1 ? LAST : NOTHING, label.isRecommended ? RECOMMENDED : NOTHING)
  const spelledOut = phrases(label.spellings)
  const hasQuantities = labels.some(isQuantity)

  return {
    label: either(spelledOut, answerWords(label, labels)),
    position: either(
      phrases(sureSigns),
      sequence(optional(ARTICLE), MARKER, spelledOut),
      sequence(ARTICLE, spelledOut, NOUN),
      sequence(optional(ARTICLE), MARKER, repeated(MARKER), either(sign, cardinal), optional(COUNTER)),
      sequence(sign, COUNTER, optional(NOUN)),
      sequence(ARTICLE, either(ordinal, described, phrases([letter])), optional(NOUN)),
      sequence(either(ordinal, described), NOUN),
    ),
    alone: hasQuantities ? ordinal : either(ordinal, cardinal, numeral),
    doubtful: hasQuantities ? either(phrases(doubtfulSigns), cardinal) : phrases(doubtfulSigns),
  }
}

/** A plain "Yes" takes the word from "Yes, and don't ask again". */
function answerWords({ answer }: Label, labels: Label[]): Pattern {
  if (!answer) return NOTHING
  const isTaken = labels.some((other) => other.answer?.word === answer.word && other.answer.isPlain)
  return answer.isPlain || !isTaken ? answer.word : NOTHING
}

function isDoubtful(sign: string, own: Label, labels: Label[]): boolean {
  const isNumber = /\d/.test(sign)
  const mentions = ({ core }: Label): boolean =>
    isNumber ? tokensOf(core).includes(sign) : isNamedByLetter(core, sign)
  if (labels.some((other) => other !== own && mentions(other))) return true
  return isNumber && sign !== own.ownSign && !mentions(own) && labels.some(isQuantity)
}

function isQuantity({ core }: Label): boolean {
  return /^\d/.test(core)
}

/** "Plan B" and "C++" are; "Add a test" and "Both A and B" are not. */
function isNamedByLetter(label: string, letter: string): boolean {
  const parts = label.split(' ')
  return parts.length <= 2 && parts.at(-1)?.replace(/[+#]/g, '').toLowerCase() === letter
}
