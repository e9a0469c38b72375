import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const undoSteps = []

export function atEnd(step) {
  undoSteps.push(step)
}

export async function tidyUp() {
  for (let step = undoSteps.pop(); step; step = undoSteps.pop()) await step()
}

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'vigie-bench-')))
  // A session that ends still writes its exit signal, and only this form lists the folder again when it retries.
  atEnd(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

export async function stop(child) {
  if (child.exitCode !== null || child.signalCode !== null) return
  child.kill()
  await once(child, 'exit')
}

/** A process that ends with the benchmark, if not before. */
export function startProcess(program, args, options = {}) {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'], env: {}, ...options })
  atEnd(() => stop(child))
  return child
}

/** Several measures share what is slow to set up, until it is tidied away. */
export function shared(make) {
  let made
  return (...args) => {
    if (!made) atEnd(() => (made = undefined))
    made ??= make(...args)
    return made
  }
}
