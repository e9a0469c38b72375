import type { Command } from 'commander'
import type { Api } from '../../app/api.ts'
import { connect } from '../connection.ts'
import { taskLine } from '../format.ts'
import { clockTime, printable, show, styled } from '../output.ts'
import { jsonCommand, listCommand } from './command.ts'

function nodeLines({ items }: Api['GET /api/nodes']['output']): string[] {
  return items.flatMap(({ name, status, seenAt, working, maxRunning, unended, url, repos, agents }) => [
    `${styled('bold', name)}  ${status === 'silent' ? `silent since ${clockTime(seenAt)}` : status}  ${working} of ${maxRunning} slots, ${unended} unfinished`,
    styled(
      'dim',
      printable(`  ${url}  repositories: ${repos.join(', ') || 'none'}  agents: ${agents.join(', ') || 'none'}`),
    ),
  ])
}

export function addNodeCommands(program: Command): void {
  const nodes = program.command('nodes').description('list, drain and remove the machines of a shared workspace')
  listCommand(nodes, 'list them').action(async (options) =>
    show(options, await connect()('GET /api/nodes', { limit: 1000 }), nodeLines),
  )
  jsonCommand(nodes, 'drain <name>', 'place no more tasks on it')
    .option('--undo', 'place tasks on it again')
    .action(async (name: string, options) => {
      show(options, await connect()('POST /api/nodes/{name}/drain', { name, draining: !options.undo }), nodeLines)
    })
  jsonCommand(nodes, 'remove <name>', 'forget one that has stopped').action(async (name: string, options) => {
    show(options, await connect()('DELETE /api/nodes/{name}', { name }), nodeLines)
  })
  jsonCommand(
    nodes,
    'start-elsewhere <id>',
    'abandon a task whose host is unreachable, and launch it anew on another',
  ).action(async (id: string, options) => {
    show(options, await connect()('POST /api/tasks/{id}/start-elsewhere', { id }), (task) => [taskLine(task)])
  })

  jsonCommand(program, 'backup [file]', 'write the whole workspace to one file; the server may be running').action(
    async (file: string | undefined, options) => (await import('../backup.ts')).backUp(file, options),
  )
  jsonCommand(program, 'restore <file>', 'read a backup into a new home or an empty database').action(
    async (file: string, options) => (await import('../backup.ts')).restore(file, options),
  )
}
