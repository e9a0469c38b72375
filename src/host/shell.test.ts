import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { doomedCaller } from '../../test/support/doomed-caller.ts'
import { patiently, scratchFolder } from '../../test/support/scratch.ts'
import { endProcessTree, isAlive } from './processes.ts'
import { runShell, shellQuote } from './shell.ts'

const timeoutMs = 60_000
const stubbornChild = `trap '' TERM HUP; sleep 600 & echo $! > pid; wait`

async function childPid(cwd: string) {
  await expect.poll(() => readFileSync(`${cwd}/pid`, 'utf8'), patiently).toMatch(/\d\n/)
  return Number(readFileSync(`${cwd}/pid`, 'utf8'))
}

test('a quoted word reaches the program unchanged', () => {
  const word = fc.string({ unit: fc.constantFrom(...'a \'"\\$`\n*~#;=日!-') })
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      const output = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellQuote).join(' ')}`]).toString()
      expect(output.split('\0').slice(0, -1)).toEqual(words)
    }),
  )
})

test('gives the status and both streams in order, without colours', async () => {
  const command = `cat; printf '\\033[31m%s\\033[0m\\n' "$WORD"; echo two >&2; echo three; exit 3`
  const result = await runShell(command, { cwd: scratchFolder(), timeoutMs, env: { WORD: 'one' } })
  expect(result).toEqual({ ok: false, exitCode: 3, timedOut: false, output: 'one\ntwo\nthree\n' })
})

test('keeps only the end of a long output', async () => {
  const { ok, output } = await runShell('yes 日本 | head -n 2000000; echo end', { cwd: scratchFolder(), timeoutMs })
  expect(ok).toBe(true)
  expect(output).toMatch(/^[日本\n]+end\n$/)
  expect(Buffer.byteLength(output)).toBeLessThanOrEqual(8192)
})

test('a missing folder is a failure that says so', async () => {
  const result = await runShell('true', { cwd: `${scratchFolder()}/gone`, timeoutMs })
  expect(result).toMatchObject({ ok: false, output: expect.stringContaining('gone') })
})

test('times out', async () => {
  const result = await runShell('sleep 600', { cwd: scratchFolder(), timeoutMs: 50 })
  expect(result).toMatchObject({ ok: false, exitCode: null, timedOut: true })
})

test('an abort ends children that ignore signals', async () => {
  const cwd = scratchFolder()
  const controller = new AbortController()
  const running = runShell(stubbornChild, { cwd, timeoutMs, signal: controller.signal })
  const pid = await childPid(cwd)
  controller.abort()
  expect(await running).toMatchObject({ ok: false, timedOut: false })
  expect(isAlive(pid)).toBe(false)
})

test('a daemon that holds the pipes neither hangs it nor is ended', async () => {
  const { ok, output } = await runShell('sleep 600 & echo $!', { cwd: scratchFolder(), timeoutMs })
  expect([ok, isAlive(Number(output))]).toEqual([true, true])
  await endProcessTree(Number(output))
  expect(isAlive(Number(output))).toBe(false)
})

test('the command does not outlive a killed caller', async () => {
  const cwd = scratchFolder()
  const call = `runShell(...${JSON.stringify([stubbornChild, { cwd, timeoutMs }])})`
  const caller = doomedCaller(cwd, import.meta.dirname, `import { runShell } from './shell.ts'; ${call}`)
  const pid = await childPid(cwd)
  await caller.kill()
  await expect.poll(() => isAlive(pid), patiently).toBe(false)
})
