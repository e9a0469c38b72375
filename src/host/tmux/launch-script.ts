import { Refusal } from '../../rules/refusal.ts'
import { shellQuote } from '../shell.ts'

export interface Launch {
  name: string
  cwd: string
  command: string[]
  /** The process's whole environment, apart from tmux's TERM, TMUX and TMUX_PANE. */
  env: Record<string, string>
  /** Gets the pane's output appended, from its first byte. */
  outputFile?: string
  /** Made just before the command runs, so that it still shows that it did once the pane has gone. */
  startedFile?: string
}

const setByTmux = ['TERM', 'TMUX', 'TMUX_PANE']
const setByShell = ['PWD', 'OLDPWD', 'SHLVL', '_']
const notExportable = /^(\d|BASH|(SHELLOPTS|E?UID|PPID|GROUPS|RANDOM|SECONDS|LINENO|OPTIND|IFS|PS\d)$)|\W/

/** What tmux runs: the script, with nothing of the server's environment. */
export function scriptCommand(script: string): string[] {
  const kept = setByTmux.map((name) => `${name}="$${name}"`).join(' ')
  return ['/bin/sh', '-c', `exec /usr/bin/env -i ${kept} /bin/sh "$0"`, script]
}

/** A script that deletes itself and becomes the agent. tmux's own arguments hold 16 KiB at most, and anyone can read them. */
export function launchScript({ cwd, command, env, startedFile }: Launch, exitSignal: string): string {
  const [program] = command
  if (!program) throw new RangeError('A session needs a command')
  const variables = Object.entries(env).filter(([name]) => !setByTmux.includes(name))
  const isExported = ([name]: [string, string]): boolean => !setByShell.includes(name) && !notExportable.test(name)
  const assignment = ([name, value]: [string, string]): string => `${name}=${value}`
  const throughEnv = [
    ...setByShell.flatMap((name) => ['-u', name]),
    '--',
    ...variables.filter((variable) => !isExported(variable)).map(assignment),
    // env would take such a path for one more variable.
    ...(program.includes('=') ? ['/bin/sh', '-c', 'exec "$@"', 'sh'] : []),
    ...command,
  ]
  const signalExit = `echo >${shellQuote(exitSignal)}`
  const script = [
    `PATH=${shellQuote(`${process.env.PATH ?? ''}:/usr/bin:/bin`)}`,
    'rm -f -- "$0"',
    // tmux runs no hook for an exit whose SIGCHLD it missed. The hang-up that follows any exit ends this sleep,
    // which wakes its reader. Both are in place before the agent starts, however soon it exits.
    'cd /',
    `{ (sleep 2147483647 &) | (trap '' HUP TERM; exec 3<&0; (read -r _ <&3; ${signalExit}) &); } >/dev/null 2>&1`,
    'unset PATH',
    `cd ${shellQuote(cwd)} || exit`,
    ...(startedFile ? [`true 2>/dev/null >${shellQuote(startedFile)}`] : []),
    // Exported where possible, so that secrets never show among a process's arguments.
    ...variables.filter(isExported).map((variable) => `export ${shellQuote(assignment(variable))}`),
    `exec /usr/bin/env ${throughEnv.map(shellQuote).join(' ')}\n`,
  ].join('\n')
  if (script.includes('\0')) throw new Refusal('invalid', 'tmux_launch_has_nul')
  return script
}
