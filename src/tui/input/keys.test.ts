import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { keyReader } from './keys.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

function keysOf(...chunks: string[]) {
  const keys: string[] = []
  const read = keyReader(({ name, text }) => keys.push(name === 'paste' ? `<${text}>` : (text ?? `{${name}}`)))
  for (const chunk of chunks) read(chunk)
  vi.runAllTimers()
  return keys.join('')
}

test.each([
  ['日本語\r', '日本語{enter}'],
  ['\x7f\x08\x1b[3~', '{backspace}{backspace}{delete}'],
  ['\x1b[A\x1bOB\x1b[1;5D\x1b[H\x1b[4~', '{up}{down}{ctrl+left}{home}{end}'],
  ['\x12\x07\n\t', '{ctrl+r}{ctrl+g}{ctrl+j}{tab}'],
  ['\x1b\r\x1b[13;2u\x1b[27;2;13~', '{alt+enter}{shift+enter}{shift+enter}'],
  ['\x1b', '{escape}'],
  ['\x1b\x1b\x12', '{escape}{escape}{ctrl+r}'],
  ['\x1b[?1;2c', '{unknown}'],
  ['\x1b[200~never closed\r', '<never closed\r>'],
])('%j', (input, keys) => expect(keysOf(input)).toBe(keys))

test('no key in a paste is pressed, wherever the input is cut', () => {
  const input = 'a\x1b[200~one\r\x1b[A\rtwo\x1b[201~\x1b[D'
  fc.assert(
    fc.property(fc.nat(input.length), (at) => {
      expect(keysOf(input.slice(0, at), input.slice(at))).toBe('a<one\r\x1b[A\rtwo>{left}')
    }),
  )
})
