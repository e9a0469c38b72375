import { setTimeout } from 'node:timers/promises'
import { Argument, type Command, InvalidArgumentError } from 'commander'
import { clientFor, refuseInsideSession, runningServer } from '../connection.ts'
import { type JsonOption, show } from '../output.ts'
import { jsonCommand, wholeNumber } from './command.ts'

const STOP_LOOK_MS = 50
const STOP_LOOKS = 200

function portNumber(written: string): number {
  if (!/^\d{1,5}$/.test(written) || Number(written) > 65_535)
    throw new InvalidArgumentError('Give a number from 0 to 65535')
  return Number(written)
}

async function stop(options: JsonOption): Promise<void> {
  refuseInsideSession('vigie stop')
  const address = await runningServer()
  if (address) {
    const { isAlive } = await import('../../host/processes.ts')
    const { pid } = await clientFor(address)('POST /api/stop')
    for (let looks = 0; looks < STOP_LOOKS && isAlive(pid); looks++) await setTimeout(STOP_LOOK_MS)
  }
  show(options, { stopped: address !== null }, ({ stopped }) => [
    stopped ? 'Vigie has stopped. Its agents keep running.' : 'Vigie is not running.',
  ])
}

/** The server and all that it needs are loaded only by the commands that use them. */
export function addServerCommands(program: Command): void {
  program
    .option('--no-open', 'print the link without opening a browser')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../open.ts')).openVigie(options))

  program
    .command('serve')
    .description('run the server in the foreground')
    .option('--port <number>', 'port to listen on; 0 picks a free one, the first time', portNumber)
    .option('--host <address>', 'address to listen on (default: loopback)')
    .action(async (options) => (await import('../serve.ts')).serve(options))

  jsonCommand(program, 'stop', 'stop the server; agents keep running').action(stop)

  program
    .command('demo')
    .description('take a tour in a temporary workspace, with no login')
    .option('--port <number>', 'port to listen on', portNumber, 0)
    .option('--tasks <count>', 'how many tasks to show: 25 is a busy day', wholeNumber)
    .option('--no-open', 'print the link without opening a browser')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../demo/demo.ts')).runDemo(options))

  const service = program.command('service').description('start Vigie at login, with systemd or launchd')
  jsonCommand(service, 'install', 'write the service, enable it, and start it unless Vigie is running').action(
    async (options) => (await import('../service.ts')).installService(options),
  )
  jsonCommand(service, 'remove', 'no longer start at login').action(async (options) =>
    (await import('../service.ts')).removeService(options),
  )
  jsonCommand(service, 'print', 'print the service’s file')
    .addArgument(new Argument('[kind]').choices(['systemd', 'launchd']))
    .action(async (kind: string | undefined, options) => (await import('../service.ts')).printService(kind, options))

  jsonCommand(program, 'doctor', 'say what is missing, and how to mend it').action(async (options) =>
    (await import('../doctor.ts')).doctor(options),
  )
}
