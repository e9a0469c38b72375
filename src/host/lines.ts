import type { Readable } from 'node:stream'
import { StringDecoder } from 'node:string_decoder'

/** In newer versions of Node, `readline` also ends a line at U+2028 and U+2029, which JSON holds unescaped. */
export function readLines(stream: Readable, onLine: (line: string) => void): void {
  const decoder = new StringDecoder()
  let rest = ''
  stream.on('data', (chunk: Buffer) => {
    const lines = decoder.write(chunk).split('\n')
    lines[0] = rest + lines[0]
    rest = lines.pop() ?? ''
    for (const line of lines) onLine(line.replace(/\r$/, ''))
  })
  stream.on('end', () => rest !== '' && onLine(rest))
}
