import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { onTestFinished } from 'vitest'

/** Runs some code in a process group of its own, with imports resolved from `from`. `kill` is a kill -9 of the group. */
export function doomedCaller(folder: string, from: string, code: string): { kill(): Promise<void> } {
  const outfile = join(folder, 'caller.mjs')
  buildSync({
    stdin: { contents: `${code}\nsetInterval(() => {}, 1000)`, resolveDir: from },
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url)" },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile,
  })
  const child = spawn(process.execPath, [outfile], { detached: true, stdio: ['ignore', 'ignore', 'inherit'] })
  const exited = once(child, 'exit')
  const kill = async (): Promise<void> => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL')
    await exited
  }
  onTestFinished(kill)
  return { kill }
}
