import { NO, readLabel } from './labels.ts'
import { namesOf } from './names.ts'
import { either, matches } from './patterns.ts'
import { SMALL_TALK, sentence } from './sentences.ts'
import { tokensOf } from './tokens.ts'

/** More characters than this around a label are never mere politeness. It also bounds the work on a long message. */
const MOST_POLITENESS = 300

/**
 * The index of the one choice that a whole message names, politeness aside, by letter, number or label.
 * Anything else is null: a wrong closing is worse than none.
 */
export function namedChoice(typed: string, choices: string[]): number | null {
  const message = typed.trim()
  if (choices.every((choice) => message.length > choice.length + MOST_POLITENESS)) return null
  const tokens = tokensOf(message)
  const isSmallTalk = matches(SMALL_TALK, tokens)
  const isVerbatim = choices.includes(message)
  const labels = choices.map(readLabel)
  const options = labels.map((label, index) => ({ index, label, names: namesOf(label, index, labels) }))

  const readings = options.flatMap(({ index, label, names }) => {
    if (message !== '' && choices[index] === message) return [{ index, isSure: true }]
    const setting = {
      rivals: either(...options.filter((other) => other.index !== index).map((other) => other.names.label)),
      isRefusal: label.answer?.word === NO,
    }
    const usable = {
      // A label copied exactly is not another one that differs by punctuation or an aside.
      label: isVerbatim ? either() : names.label,
      position: isSmallTalk ? either() : names.position,
      alone: names.alone,
    }
    if (matches(sentence(usable, setting), tokens)) return [{ index, isSure: true }]
    const isPossible = matches(sentence({ ...usable, position: names.doubtful }, setting), tokens)
    return isPossible ? [{ index, isSure: false }] : []
  })

  const [reading, another] = readings
  return reading?.isSure && !another ? reading.index : null
}
