import { matches, type Pattern } from './patterns.ts'
import { tokensOf } from './tokens.ts'
import { words } from './words.ts'

const YES = words((language) => language.yes)
export const NO = words((language) => language.no)
export const RECOMMENDED = words((language) => language.recommended)

const OWN_SIGN = /^(?:option )?[([]?([a-z]|\d{1,2})(?:[.):\]](?: |(?=[^ -~]))| [-–—] )/i
const ASIDE = /[([【]([^()[\]【】]*)[)\]】]$/
const EXPLANATION = / [-–—] |: /
const ARTICLE = /\b(?:the|les?|la) /gi

export interface Label {
  /** The letter or number that the agent wrote in front of it, as in "B. Rename". */
  ownSign: string | undefined
  /** Without that sign or a closing aside. */
  core: string
  /** Every way to write it out. */
  spellings: string[]
  isRecommended: boolean
  /** Whether it is a plain yes or no, or only starts with one: "Yes, delete it". */
  answer: { word: Pattern; isPlain: boolean } | undefined
}

export function readLabel(written: string): Label {
  const whole = written.normalize('NFKC').replace(/\s+/g, ' ').trim()
  const unsigned = whole.replace(OWN_SIGN, '')
  const core = unsigned.replace(ASIDE, '').trim()
  const [head = core] = core.split(EXPLANATION, 1)
  const plain = core.replace(/\p{Extended_Pictographic}/gu, '')
  return {
    ownSign: OWN_SIGN.exec(whole)?.[1]?.toLowerCase(),
    core,
    spellings: [written, unsigned, core, head, plain, core.replace(ARTICLE, ''), core.replace(/\?$/, '')],
    isRecommended: matches(RECOMMENDED, tokensOf(ASIDE.exec(unsigned)?.[1] ?? '')),
    answer: answerIn(plain),
  }
}

function answerIn(label: string): Label['answer'] {
  const [start = '', ...rest] = label.split(/[,、:;]| [-–—] /)
  const tokens = tokensOf(start)
  // A label that is one letter is that letter, though a person may type "y" for yes.
  if (tokens.join('').length < 2) return undefined
  const word = [YES, NO].find((candidate) => matches(candidate, tokens))
  return word && { word, isPlain: rest.length === 0 }
}
