#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { ApiError } from '../client/client.ts'
import { Refusal } from '../rules/refusal.ts'
import { addAskCommands } from './commands/asks.ts'
import { addReportCommands } from './commands/report.ts'
import { addServerCommands } from './commands/server.ts'
import { addSessionCommands } from './commands/sessions.ts'
import { addTaskCommands } from './commands/tasks.ts'
import { addWorkspaceCommands } from './commands/workspace.ts'
import { printable, UsageError } from './output.ts'

function codeOf(error: unknown): string | null {
  if (error instanceof Refusal) return error.text.code
  return error instanceof ApiError || error instanceof UsageError ? error.code : null
}

function fail(error: unknown): void {
  process.exitCode = error instanceof CommanderError ? error.exitCode : 1
  if (error instanceof CommanderError) return
  const code = codeOf(error)
  const said = error instanceof Error ? error.message : String(error)
  const message = code ? said : `Unexpected error: ${said} (VIGIE_DEBUG=1 shows where)`
  const line = process.argv.includes('--json')
    ? JSON.stringify({ error: { code: code ?? 'fault', message } })
    : printable(message)
  process.stderr.write(`${line}\n`)
  if (process.env.VIGIE_DEBUG) console.error(error)
}

// `vigie tasks | head` closes the pipe early, which is no error.
process.stdout.on('error', () => process.exit())

const program = new Command('vigie')
  .description('A supervisor for people who run many coding agents. With no command, starts it and opens its page.')
  .version(version)
  .enablePositionalOptions()
  .exitOverride()

addServerCommands(program)
addWorkspaceCommands(program)
addTaskCommands(program)
addAskCommands(program)
addSessionCommands(program)
addReportCommands(program)

await program.parseAsync().catch(fail)
