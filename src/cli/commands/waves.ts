import { type Command, Option } from 'commander'
import type { Api } from '../../app/api.ts'
import { connect } from '../connection.ts'
import { indented, type JsonOption, printable, show, UsageError } from '../output.ts'
import { queueLines, ticketLine, waveLines } from '../wave-format.ts'
import { jsonCommand, repeatable } from './command.ts'

type Waves = Api['POST /api/waves']['output']

const REPO_HELP = 'the repository (default: the one that holds the paths)'

export function depositCommand(parent: Command): Command {
  return jsonCommand(parent, 'deposit <paths...>', 'in a shared checkout, queue finished files for the next wave')
    .requiredOption('-m, --message <text>', 'the commit message')
    .option('--after <ticket>', 'a ticket that must be committed first (repeatable)', repeatable)
    .option('--change <id>', 'a change id that it accounts for (repeatable)', repeatable)
    .option('--repo <name>', 'the repository, if not this one')
}

export function depositInput(
  paths: string[],
  options: { message: string; after?: string[]; change?: string[]; repo?: string },
): Api['POST /api/tickets']['input'] {
  const { message, after: dependsOn, change: changes, repo } = options
  return { paths, message, dependsOn, changes, repo, folder: process.cwd() }
}

/** The report is printed either way. */
function showWaves(options: JsonOption, outcome: Waves, after: string[] = []): void {
  show(options, outcome, () => [...waveLines(outcome), ...after])
  if (outcome.stopped) throw new UsageError('wave_stopped', `The wave stopped. ${outcome.waves.at(-1)?.stoppedBecause}`)
}

function addTicketCommands(program: Command): void {
  const tickets = jsonCommand(program, 'tickets', 'list the commit queue; show, deposit or withdraw a ticket').action(
    async (options) => {
      const queue = await connect()('GET /api/queue')
      const { tickets: items, ...rest } = queue
      show(options, { items, next: null, ...rest }, () => queueLines(queue))
    },
  )

  jsonCommand(tickets, 'show <id>', 'print a ticket and its diff').action(async (id: string, options) => {
    show(options, await connect()('GET /api/tickets/{id}', { id }), (ticket) => [
      ticketLine(ticket),
      ...indented(ticket.why ?? ticket.message),
      '',
      printable((ticket.patch ?? ticket.paths.join('\n')).replaceAll('\r\n', '\n')),
    ])
  })

  depositCommand(tickets).action(async (paths: string[], options) => {
    show(options, await connect()('POST /api/tickets', depositInput(paths, options)), (ticket) => [ticketLine(ticket)])
  })

  jsonCommand(tickets, 'withdraw <id>', 'take a ticket out of the queue; its files stay as they are')
    .option('--reason <text>', 'why, for its depositor')
    .action(async (id: string, options) => {
      const ticket = await connect()('POST /api/tickets/{id}/withdraw', { id, reason: options.reason })
      show(options, ticket, () => [ticketLine(ticket)])
    })

  jsonCommand(tickets, 'record <file> [text]', 'append a line to a shared file, or own the lines that nobody recorded')
    .option('--change <id>', 'the change that it belongs to')
    .option('--repo <name>', REPO_HELP)
    .action(async (path: string, text: string | undefined, { json, ...rest }) => {
      const recorded = await connect()('POST /api/queue/lines', { ...rest, path, text, folder: process.cwd() })
      show({ json }, recorded, () => [`Recorded in ${printable(recorded.path)}:`, ...indented(recorded.text, 2)])
    })
}

export function addWaveCommands(program: Command): void {
  addTicketCommands(program)

  const trigger = new Option('--trigger <why>', 'what calls for it').choices(['end-of-day', 'push', 'needed'])
  jsonCommand(program, 'wave', 'commit the queued tickets, and wait for the report')
    .addOption(trigger.makeOptionMandatory())
    .action(async (options) => showWaves(options, await connect()('POST /api/waves', { trigger: options.trigger })))

  jsonCommand(program, 'push [repo]', 'run a wave, then push the shared checkouts').action(
    async (repo: string | undefined, options) => {
      const outcome = await connect()('POST /api/queue/push', { repo })
      const lines = outcome.pushed.map(
        (one) => `Pushed ${one.repo} to ${one.remote}/${one.branch}: ${one.commit.slice(0, 8)}`,
      )
      showWaves(options, outcome, lines.map(printable))
    },
  )

  jsonCommand(program, 'restore-files <paths...>', 'bring files of a shared checkout back, at once, as a new commit')
    .requiredOption('--from <commit>', 'the commit that has them as they should be')
    .option('-m, --message <text>', 'the commit message')
    .option('--repo <name>', REPO_HELP)
    .action(async (paths: string[], { json, from: commit, ...rest }) => {
      showWaves({ json }, await connect()('POST /api/queue/restore', { ...rest, paths, commit, folder: process.cwd() }))
    })
}
