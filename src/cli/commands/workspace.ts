import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { RepoView } from '../../app/api.ts'
import { connect, connectOrStart } from '../connection.ts'
import { taskLine } from '../format.ts'
import { clockTime, indented, type JsonOption, printable, show, styled, warn } from '../output.ts'
import { jsonCommand, listCommand } from './command.ts'

function repoLines({ name, path, base, warnings }: RepoView): string[] {
  return [
    `${styled('bold', name)}  ${printable(path)}  ${styled('dim', base ?? '')}`,
    ...warnings.flatMap((warning) => indented(`Warning: ${warning}`, 2)),
  ]
}

async function inspect(file: string, options: JsonOption): Promise<void> {
  const { inspectTranscript } = await import('../inspect.ts')
  show(options, await inspectTranscript(resolve(file)), (summary) => [
    `${summary.agent} ${printable(summary.version ?? '')}: the turn is ${summary.turn}, ${summary.tokens.toLocaleString('en')} tokens`,
    ...summary.waitingOn.map(({ kind }) => `It waits on a ${kind}.`),
    ...summary.typed.flatMap(({ at, text }) => [styled('dim', clockTime(at)), ...indented(text, 2)]),
  ])
}

export function addWorkspaceCommands(program: Command): void {
  const repo = program.command('repo').description('add, list and remove repositories')
  jsonCommand(repo, 'add <path>', 'add a repository')
    .option('--name <name>', 'its name (default: its folder’s)')
    .action(async (path: string, options) => {
      const call = await connectOrStart()
      const added = await call('POST /api/repos', { path: resolve(path), name: options.name })
      show(options, added, () => [...repoLines(added), '`vigie run PROMPT` launches a task in it.'])
    })
  listCommand(repo, 'list the repositories').action(async (options) => {
    show(options, await connect()('GET /api/repos', { limit: 1000 }), ({ items }) =>
      items.length > 0 ? items.flatMap(repoLines) : ['No repository yet; `vigie repo add PATH` adds one.'],
    )
  })
  jsonCommand(repo, 'remove <name>', 'forget a repository; nothing on disk is touched').action(
    async (name: string, options) => {
      show(options, await connect()('DELETE /api/repos/{name}', { name }), () => [`Removed ${printable(name)}.`])
    },
  )

  jsonCommand(
    program,
    'adopt [files...]',
    'follow sessions started outside Vigie: these transcripts, or all recent ones',
  ).action(async (files: string[], options) => {
    const call = await connectOrStart()
    const adopted = await call('POST /api/adopt', { files: files.map((file) => resolve(file)) })
    show(options, adopted, ({ items }) => (items.length > 0 ? items.map(taskLine) : ['No session to adopt.']))
    for (const { why } of adopted.skipped) warn(`Skipped: ${why}`)
    if (files.length > 0 && adopted.skipped.length > 0) process.exitCode = 1
  })

  jsonCommand(program, 'inspect <file>', 'read one transcript, with no server').action(inspect)
}
