/** In either of git's object formats, SHA-1 and SHA-256. */
export function isFullHash(word: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(word)
}
