/** 64-bit FNV-1a: a reference has to be short enough to index, however long its subject. */
export function fingerprint(words: string): string {
  let hash = 0xcbf29ce484222325n
  for (const byte of new TextEncoder().encode(words.trim().replace(/\s+/g, ' ').toLowerCase())) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  }
  return hash.toString(36)
}
