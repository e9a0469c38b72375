import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder } from '../../test/support/scratch.ts'
import { readOnChange } from './file-memory.ts'

function fileAged(ageMs: number) {
  const path = join(scratchFolder(), 'file')
  writeFileSync(path, '1')
  vi.setSystemTime(statSync(path).ctimeMs + ageMs)
  onTestFinished(() => void vi.useRealTimers())
  const parse = vi.fn((file: string) => JSON.parse(readFileSync(file, 'utf8')))
  const read = readOnChange(parse, 10)
  return { path, parse, read: () => read(path) }
}

test('a still file is read once, and again when it changes without growing', async () => {
  const { path, parse, read } = fileAged(60_000)
  expect([await read(), await read()]).toEqual([1, 1])
  expect(parse).toHaveBeenCalledTimes(1)
  // Within one tick of the system's clock, the file would keep its time.
  for (const stillAt = statSync(path).ctimeMs; statSync(path).ctimeMs === stillAt; ) writeFileSync(path, '2')
  expect(await read()).toBe(2)
  rmSync(path)
  expect(await read()).toBeNull()
})

test('a file that has just changed is read each time', async () => {
  const { parse, read } = fileAged(1000)
  expect([await read(), await read()]).toEqual([1, 1])
  expect(parse).toHaveBeenCalledTimes(2)
})

test('a failed read is tried again', async () => {
  const { parse, read } = fileAged(60_000)
  parse.mockRejectedValueOnce(new Error('EMFILE'))
  expect([await read(), await read()]).toEqual([null, 1])
})
