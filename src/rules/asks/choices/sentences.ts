import type { Names } from './names.ts'
import { either, except, optional, type Pattern, repeated, sequence } from './patterns.ts'
import { words } from './words.ts'

const COURTESY = words((language) => language.courtesy)
const OPENER = words((language) => language.openers)
const ASSENT = words((language) => language.assent)
const SUBJECT = words((language) => language.subjects)
const VERB = words((language) => language.verbs)
const ENDING = words((language) => language.endings)
const VERDICT = words((language) => language.verdicts)
const IDIOM = words((language) => language.idioms)
const SIDE = words((language) => language.sides)

/** A message that chooses nothing, though one of its words may look like a letter. */
export const SMALL_TALK = repeated(either(COURTESY, OPENER, ASSENT, IDIOM))

interface Setting {
  /** The labels of the other choices: a polite word that is one of them names a second choice. */
  rivals: Pattern
  isRefusal: boolean
}

/** Every whole message that picks the choice with these names. */
export function sentence({ label, position, alone }: Omit<Names, 'doubtful'>, { rivals, isRefusal }: Setting): Pattern {
  const polite = except(isRefusal ? COURTESY : either(COURTESY, ASSENT), rivals)
  const opener = except(OPENER, rivals)
  const verb = sequence(optional(sequence(SUBJECT, optional(opener))), except(VERB, rivals))
  const name = either(label, position, sequence(position, label), sequence(label, position))
  const comment = isRefusal ? ENDING : either(ENDING, VERDICT)
  return sequence(
    repeated(either(polite, opener)),
    either(sequence(optional(verb), name, optional(SIDE), optional(comment)), sequence(alone, optional(ENDING))),
    repeated(polite),
  )
}
