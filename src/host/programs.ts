import { access, constants, stat } from 'node:fs/promises'
import { basename, delimiter, resolve } from 'node:path'
import { Refusal } from '../rules/refusal.ts'
import { run } from './run.ts'

const versionTimeoutMs = 10_000

/** The absolute path of a command: a name on that environment's PATH, or a path. */
export async function findProgram(command: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  const folders = command.includes('/') ? ['.'] : (env.PATH ?? '').split(delimiter).filter(Boolean)
  for (const folder of folders) {
    const path = resolve(folder, command)
    if (await isExecutable(path)) return path
  }
  return null
}

export async function requireHostPrograms(): Promise<void> {
  for (const program of ['git', 'tmux'] as const) {
    if (!(await findProgram(program, process.env))) throw programMissing(program)
  }
}

export function programMissing(program: 'git' | 'tmux'): Refusal {
  return new Refusal('missing', 'program_missing', { program })
}

/** Null when the program is missing, fails, hangs or prints no version. */
export async function programVersion(command: string[], env: NodeJS.ProcessEnv): Promise<string | null> {
  const [program, ...args] = command
  if (!program) return null
  const flag = basename(program) === 'tmux' ? '-V' : '--version'
  const { exitCode, stdout, stderr } = await run(program, [...args, flag], { env, timeoutMs: versionTimeoutMs })
  return exitCode === 0 ? (/\d+\.\d+(\.\d+)?/.exec(`${stdout}\n${stderr}`)?.[0] ?? null) : null
}

async function isExecutable(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK)
    return (await stat(path)).isFile()
  } catch {
    return false
  }
}
