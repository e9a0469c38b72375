import { CommanderError } from 'commander'
import { version } from '../../package.json'
import { ApiError } from '../client/client.ts'
import { Refusal } from '../rules/refusal.ts'
import { addAskCommands } from './commands/asks.ts'
import { addChatCommand } from './commands/chat.ts'
import { addCompletionCommands } from './commands/completion.ts'
import { addFeedbackCommands } from './commands/feedback.ts'
import { addGoalCommands } from './commands/goals.ts'
import { addManagerCommands } from './commands/manager.ts'
import { addNodeCommands } from './commands/nodes.ts'
import { addNoticeCommands } from './commands/notices.ts'
import { addPeopleCommands } from './commands/people.ts'
import { addReportCommands } from './commands/report.ts'
import { addServerCommands } from './commands/server.ts'
import { addSessionCommands } from './commands/sessions.ts'
import { addTaskCommands } from './commands/tasks.ts'
import { addWaveCommands } from './commands/waves.ts'
import { addWorkspaceCommands } from './commands/workspace.ts'
import { asJson, printable, UsageError } from './output.ts'
import { VigieCommand } from './program.ts'

function codeOf(error: unknown): string | null {
  if (error instanceof Refusal) return error.text.code
  return error instanceof ApiError || error instanceof UsageError ? error.code : null
}

/** Read from the words themselves, since the mistake may have stopped the parser short of it. */
function wantsJson(words: string[]): boolean {
  return words.find((word) => word === '--json' || word === '--') === '--json'
}

function fail(error: unknown): void {
  process.exitCode = error instanceof CommanderError ? error.exitCode : 1
  if (error instanceof CommanderError) return
  const code = codeOf(error)
  const said = error instanceof Error ? error.message : String(error)
  const message = code ? said : `Unexpected error: ${said} (VIGIE_DEBUG=1 shows where)`
  const line = wantsJson(process.argv) ? asJson({ error: { code: code ?? 'fault', message } }) : printable(message)
  process.stderr.write(`${line}\n`)
  if (process.env.VIGIE_DEBUG) console.error(error)
}

// `vigie tasks | head` closes the pipe early, which is no error.
process.stdout.on('error', () => process.exit())

const program = new VigieCommand('vigie')
  .description('A supervisor for people who run many coding agents. With no command, starts it and opens its page.')
  .version(version)
  .enablePositionalOptions()
  .helpCommand('help [command]', 'explain a command')
  .exitOverride()
  .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage()}`.replace(' [options]', '') })

addServerCommands(program.commandsGroup('The server:'))
addNodeCommands(program)
addCompletionCommands(program)
addWorkspaceCommands(program.commandsGroup('Repositories and outside sessions:'))
addTaskCommands(program.commandsGroup('Tasks:'))
addGoalCommands(program.commandsGroup('Goals:'))
addAskCommands(program.commandsGroup('What needs you:'))
addNoticeCommands(program)
addManagerCommands(program.commandsGroup('The manager:'))
addChatCommand(program)
addSessionCommands(program.commandsGroup('A task’s session:'))
addPeopleCommands(program.commandsGroup('People:'))
addFeedbackCommands(program)
addWaveCommands(program.commandsGroup('Shared checkouts:'))
addReportCommands(program.commandsGroup('For agents:'))

// `vigie --json tasks` means `vigie tasks --json`.
program.hook('preAction', (_, command) => void (program.opts().json && command.setOptionValue('json', true)))

program.parseAsync().catch(fail)
