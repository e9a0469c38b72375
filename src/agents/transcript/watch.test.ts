import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { patiently, scratchFolder } from '../../../test/support/scratch.ts'
import { createFileWatcher } from './watch.ts'

function newWatcher() {
  const watcher = createFileWatcher()
  onTestFinished(() => watcher.close())
  return watcher
}

function write(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
}

test('follows a file from before its folders exist, through replacement and deletion', async () => {
  const root = scratchFolder()
  const path = join(root, 'a', '日本語', 'main.jsonl')
  let seen: string | null = null
  newWatcher().watch(path, () => {
    seen = existsSync(path) ? readFileSync(path, 'utf8') : null
  })
  const sees = (content: string | null) => expect.poll(() => seen, patiently).toBe(content)

  write(path, '1')
  await sees('1')
  write(`${path}.new`, '2')
  renameSync(`${path}.new`, path)
  await sees('2')
  appendFileSync(path, '3')
  await sees('23')
  rmSync(join(root, 'a'), { recursive: true })
  await sees(null)
  write(path, '4')
  await sees('4')
  rmSync(join(root, 'a'), { recursive: true })
  write(path, '5')
  await sees('5')
  appendFileSync(path, '6')
  await sees('56')
})

test('tells each subscriber until it leaves', async () => {
  const path = join(scratchFolder(), 'main.jsonl')
  const [left, stayed, closed] = [vi.fn(), vi.fn(), vi.fn()]
  const [watcher, other] = [newWatcher(), newWatcher()]
  const leave = watcher.watch(path, left)
  watcher.watch(path, stayed)
  other.watch(path, closed)
  leave()
  leave()
  other.close()
  write(path, '1')
  await expect.poll(() => stayed.mock.calls.length, patiently).toBeGreaterThan(0)
  expect(left).not.toHaveBeenCalled()
  expect(closed).not.toHaveBeenCalled()
})

test('wakes only the file that changed, among a thousand', async () => {
  const root = scratchFolder()
  const watcher = newWatcher()
  const woken = new Set()
  for (let count = 0; count < 1000; count += 1) watcher.watch(join(root, `${count}`), () => woken.add(count))
  write(join(root, '500'), '1')
  await expect.poll(() => [...woken], patiently).toEqual([500])
})

test('follows the entries of a folder that comes and goes', async () => {
  const folder = join(scratchFolder(), 'a', 'subagents')
  let seen: string[] | null = null
  newWatcher().watchFolder(folder, () => {
    seen = existsSync(folder) ? readdirSync(folder).sort() : null
  })
  const sees = (names: string[] | null) => expect.poll(() => seen, patiently).toEqual(names)

  write(join(folder, 'one'), '')
  await sees(['one'])
  write(join(folder, 'two'), '')
  await sees(['one', 'two'])
  rmSync(folder, { recursive: true })
  await sees(null)
  write(join(folder, 'three'), '')
  await sees(['three'])
})

test('does not throw when the system refuses a watch', () => {
  expect(() => newWatcher().watch(join(scratchFolder(), 'x'.repeat(5000)), () => {})()).not.toThrow()
})
