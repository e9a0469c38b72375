import type { Act, GuardContext } from './act.ts'
import { isHelpOrDryRun, readArguments, startsWithWords } from './arguments.ts'
import { programName } from './program-name.ts'
import { forEachCommand, type RunCommand } from './shell.ts'

interface OwnCommand {
  act: Act
  program: string
  args: string[]
}

export function readOwnCommands(own: GuardContext['own']): OwnCommand[] {
  return (['merge', 'deploy'] as const).flatMap((act) =>
    own[act].flatMap((prefix) => {
      const commands: RunCommand[] = []
      forEachCommand(prefix, (command) => {
        commands.push(command)
        return null
      })
      // Of `cd app && make deploy`, it is not the `cd` that deploys.
      const last = commands.find(({ text }) => text === commands.at(-1)?.text)
      const [program, ...args] = last?.words ?? []
      return program ? [{ act, program, args }] : []
    }),
  )
}

export function ownAct(words: string[], own: OwnCommand[]): Act | null {
  const [program = '', ...args] = words
  const match = own.find((command) => isSameProgram(program, command.program) && startsWithWords(args, command.args))
  if (!match) return null
  const parsed = readArguments(args)
  return isHelpOrDryRun(parsed) || isHelpOrDryRun(readArguments(parsed.trailing)) ? null : match.act
}

/** The folder that a command runs in is not known, so one path need only end with the other. */
function isSameProgram(written: string, own: string): boolean {
  if (!own.includes('/')) return programName(written) === programName(own)
  const tail = (path: string): string => `/${path.replace(/^(\.{0,2}\/)+/, '')}`
  return tail(written).endsWith(tail(own)) || tail(own).endsWith(tail(written))
}
