import { either, matches, type Pattern, repeated, sequence } from '../asks/choices/patterns.ts'
import { tokensOf } from '../asks/choices/tokens.ts'
import { ASSENT, listed, NO, POLITE, YES } from './listed.ts'
import { mentions } from './naming.ts'
import {
  COMMON,
  CONDITIONS,
  LEADS,
  MISGIVINGS,
  NEGATIONS,
  PRONOUNS,
  QUESTIONS,
  REFUSALS,
  SPOKEN_OF,
  TO_ONESELF,
  VERBS,
} from './vocabulary.ts'

export type Deed = keyof typeof VERBS
type Approvable = Extract<Deed, 'approve' | 'launch' | 'merge' | 'deploy'>

/** A longer message says too much for a list of words to vouch for it. */
const MOST_CHARACTERS = 600
const PASTED = /^\s*>|```|~~/m
const OTHER_SCRIPT = /(?![\p{sc=Latin}\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Common}])\p{L}/u
/** Tokens lose their apostrophes, and with them the French "n'" and "s'il". */
const ELIDED_DOUBT = /\bn['’]\p{L}|\bs['’]il\b(?! (?:te|vous) pla)/iu
const ASKING_END = /[かの][\s。.!！]*$/
const CLAUSE_BREAK = /[.,;:!](?:\s|$)|[\n、。！—]|\s(?:and|et|puis)\s/i
const POLITE_REQUEST =
  /(?<=^|[.,;:!\n]\s?|\bplease\s)(?:(?:can|could|would|will) you|(?:est-ce que )?(?:tu peux|vous pouvez)|(?:peux|pourrais)-tu|(?:pouvez|pourriez)-vous)\s([^?？]*)[?？]?/giu
const POLITE_ENDING = /(?<=て)(?:もらえ|くれ|いただけ)(?:ますか|ませんか|(?:る|ない)(?=[?？]))[?？]?/gu

/** A proposal's name, such as P2. */
const NAME: Pattern = (tokens, starts) =>
  starts.filter((start) => tokens[start] === 'p' && /^\d+$/.test(tokens[start + 1] ?? '')).map((start) => start + 2)

const NAMING = either(NAME, listed('to, for, with, on, pour, sur, で, を'))
const FILLER = repeated(either(POLITE, ASSENT, NAMING))
const BARE_YES = sequence(FILLER, ASSENT, FILLER)
const LEAD = repeated(either(POLITE, ASSENT, NAME, listed(LEADS)))
const COURTESY = repeated(POLITE)
const NOTHING_MORE = repeated(either(POLITE, ASSENT, NAMING, listed(COMMON), listed(PRONOUNS)))

function holds(tokens: string[], ...lists: string[]): boolean {
  return either(...lists.map(listed))(tokens, [...tokens.keys()]).length > 0
}

export function clausesOf(message: string): string[] {
  return message.split(CLAUSE_BREAK)
}

export function isQuestion(message: string): boolean {
  return ASKING_END.test(message) || holds(tokensOf(message), QUESTIONS)
}

/** "Can you tell it to stop?" as "tell it to stop". It is never used for an approval, where a question is no consent. */
export function asOrder(message: string): string {
  return message.replace(POLITE_REQUEST, '$1').replace(POLITE_ENDING, '')
}

/** The word itself and no more: "ok" and "great" may only acknowledge a reply. */
export function yesOrNo(message: string): 'yes' | 'no' | null {
  const tokens = tokensOf(message)
  if (matches(sequence(COURTESY, YES, repeated(either(POLITE, ASSENT))), tokens)) return 'yes'
  return matches(sequence(COURTESY, NO, COURTESY), tokens) ? 'no' : null
}

/** Whether it speaks of the deed at all, for or against. */
export function speaksOf(message: string, deed: keyof typeof SPOKEN_OF): boolean {
  return holds(tokensOf(message), VERBS[deed].first, SPOKEN_OF[deed])
}

export function isRefusal(message: string): boolean {
  return holds(tokensOf(message), REFUSALS)
}

/** Whether it holds a negation, a question or a condition, or cannot be read well enough to tell. */
export function isHedged(message: string): boolean {
  if (message.length > MOST_CHARACTERS) return true
  if ([PASTED, OTHER_SCRIPT, ELIDED_DOUBT].some((doubt) => doubt.test(message))) return true
  return isQuestion(message) || holds(tokensOf(message), NEGATIONS, CONDITIONS, MISGIVINGS)
}

/** Whether some clause is an order to do this. It says nothing of the rest of the message. */
export function orders(message: string, deed: Deed): boolean {
  const { first, anywhere } = VERBS[deed]
  return clausesOf(message).some((clause) => {
    const tokens = tokensOf(clause)
    const ends = sequence(LEAD, listed(first))(tokens, [0])
    return ends.some((end) => listed(TO_ONESELF)(tokens, [end]).length === 0) || holds(tokens, anywhere)
  })
}

/** Whether some clause orders this and says of what no more than "it": "start a task for the docs" is a new request. */
export function ordersIt(message: string, deed: Deed): boolean {
  const { first, anywhere } = VERBS[deed]
  return clausesOf(message).some((clause) => {
    const tokens = tokensOf(clause)
    if (matches(sequence(LEAD, listed(first), NOTHING_MORE), tokens)) return true
    return holds(tokens, anywhere) && !mentions(clause, clause)
  })
}

/** The whole message orders this deed in so many words, and takes nothing back. A bare yes orders nothing. */
export function isPlainOrder(message: string, deed: Deed): boolean {
  if (isHedged(message) || !orders(message, deed)) return false
  return ['cancel', 'remove', 'withdraw'].includes(deed) || !isRefusal(message)
}

/**
 * Whether a person's whole message is a yes and nothing less: a bare one, or an order to approve or to do what is
 * being approved. When in doubt it is not, which costs them one click.
 */
export function isPlainConsent(message: string, about?: Approvable): boolean {
  if (isHedged(message)) return false
  const deeds: Approvable[] = about ? ['approve', about] : ['approve', 'launch', 'merge', 'deploy']
  return matches(BARE_YES, tokensOf(message)) || deeds.some((deed) => isPlainOrder(message, deed))
}
