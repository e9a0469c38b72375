import { once } from 'node:events'
import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { readLines } from './lines.ts'

test('only a line feed ends a line, wherever the chunks are cut', async () => {
  const stream = Readable.from([...Buffer.from('語\u2028é\u2029\r\n\nlast')].map((byte) => Buffer.of(byte)))
  const lines: string[] = []
  readLines(stream, (line) => lines.push(line))
  await once(stream, 'end')
  expect(lines).toEqual(['語\u2028é\u2029', '', 'last'])
})
