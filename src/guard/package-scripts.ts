import type { Act } from './act.ts'
import { hasOption, isHelpOrDryRun, readArguments } from './arguments.ts'
import { packageManagerOptions } from './wrappers.ts'

const deploys = /^(deploy|release|publish)([:-]|$)/
const onlyPrepares = /[:-](build|check|diff|dry|dryrun|lint|notes|plan|status|test|validate|verify)([:-]|$)/

/** A script of package.json is judged by its name. */
export function scriptAct(program: string, args: string[]): Act | null {
  const valued = packageManagerOptions.get(program)
  if (valued === undefined) return null
  const parsed = readArguments(args, valued)
  const script = scriptName(program, parsed.operands) ?? ''
  if (!deploys.test(script) || onlyPrepares.test(script)) return null
  // npm keeps the options before `--` to itself, and runs the script in spite of `--dry-run`.
  const runsNothing = program === 'npm' ? hasOption(parsed, '--help -h') : isHelpOrDryRun(parsed)
  return runsNothing || isHelpOrDryRun(readArguments(parsed.trailing)) ? null : 'deploy'
}

function scriptName(program: string, [first, second]: string[]): string | undefined {
  if (first === 'run' || first === 'run-script') return second
  // `pnpm deploy` is built in, and only copies a package to a folder.
  return program === 'npm' || (program === 'pnpm' && first === 'deploy') ? undefined : first
}
