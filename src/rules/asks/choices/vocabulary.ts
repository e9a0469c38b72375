/**
 * All that a language may put around a choice. Whatever is not listed makes a message free text, so negations,
 * conditions, hedges and question words need no list. Phrases are separated by commas.
 */
export interface Vocabulary {
  /** Says nothing, before or after: "please". */
  courtesy: string
  /** Says nothing, before only: "well". */
  openers: string
  /** Agrees, before or after: "ok". Never beside a refusal, since "no, go ahead" is no refusal. */
  assent: string
  /** Only in front of a verb: "I'll". */
  subjects: string
  /** Choosing, before the choice: "go with". */
  verbs: string
  /** Choosing, after the choice: "it is". */
  endings: string
  /** Approving, after the choice: "works for me". */
  verdicts: string
  articles: string
  /** Before a letter or a number: "option". */
  markers: string
  /** Straight after a letter or a number, and making it a position: "番". */
  counters: string
  /** After an ordinal: "one". */
  nouns: string
  /** After any name, adding nothing: "の方". */
  sides: string
  /** Whole remarks that only look like a letter with a comment: "A-OK". */
  idioms: string
  yes: string
  no: string
  /** The rest name a choice by its place, first to ninth. Numerals are used as digits are. */
  numerals: string[]
  cardinals: string[]
  ordinals: string[]
  last: string
  /** Of exactly two choices. */
  formerAndLatter: [string, string]
  recommended: string
}
