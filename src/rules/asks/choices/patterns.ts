import { tokensOf } from './tokens.ts'

/** From the places in `tokens` where a match may start, to those where it may end. */
export type Pattern = (tokens: string[], starts: number[]) => number[]

/** Any of these phrases. An apostrophe in one may be typed as a space, or left out. */
export function phrases(written: string[]): Pattern {
  const byFirstToken = new Map<string | undefined, string[][]>()
  for (const spelling of new Set(written.flatMap((phrase) => [phrase, phrase.replaceAll("'", ' ')]))) {
    const phrase = tokensOf(spelling)
    if (phrase.length > 0) byFirstToken.set(phrase[0], [...(byFirstToken.get(phrase[0]) ?? []), phrase])
  }
  return (tokens, starts) =>
    starts.flatMap((start) =>
      (byFirstToken.get(tokens[start]) ?? [])
        .filter((phrase) => phrase.every((token, offset) => tokens[start + offset] === token))
        .map((phrase) => start + phrase.length),
    )
}

export function sequence(...parts: Pattern[]): Pattern {
  return (tokens, starts) => parts.reduce((places, part) => [...new Set(part(tokens, places))], starts)
}

export function either(...options: Pattern[]): Pattern {
  return (tokens, starts) => options.flatMap((option) => option(tokens, starts))
}

export function optional(pattern: Pattern): Pattern {
  return (tokens, starts) => [...starts, ...pattern(tokens, starts)]
}

/** Any number of times, none included. */
export function repeated(pattern: Pattern): Pattern {
  return (tokens, starts) => {
    const reached = new Set(starts)
    for (const place of reached) for (const end of pattern(tokens, [place])) reached.add(end)
    return [...reached]
  }
}

/** What `pattern` matches, unless `excluded` matches the very same words. */
export function except(pattern: Pattern, excluded: Pattern): Pattern {
  return (tokens, starts) =>
    starts.flatMap((start) => pattern(tokens, [start]).filter((end) => !excluded(tokens, [start]).includes(end)))
}

export function matches(pattern: Pattern, tokens: string[]): boolean {
  return pattern(tokens, [0]).includes(tokens.length)
}
