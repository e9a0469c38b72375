import { Argument, type Command } from 'commander'
import type { ManagerView } from '../../app/api.ts'
import { MANAGER_AGENTS } from '../../rules/manager/state.ts'
import { connect, connectOrStart } from '../connection.ts'
import { printable, show, styled } from '../output.ts'
import { jsonCommand } from './command.ts'

function stateLine({ state, agent, agents }: ManagerView): string {
  if (state === 'on') return `The manager is on, and runs on ${agent}.`
  if (state === 'paused')
    return 'The manager is paused: it answers only in the chat. `vigie manager resume` resumes it.'
  const commands = agents.filter(({ installed }) => installed).map(({ name }) => `\`vigie manager on ${name}\``)
  const remedy = commands.length > 0 ? `${commands.join(' or ')} turns it on.` : 'It needs Claude Code or Codex.'
  return `The manager is off. ${remedy}`
}

function row(cells: (string | number)[], name: string): string {
  return `${cells.map((cell) => cell.toLocaleString('en').padStart(11)).join('')}  ${printable(name)}`.trimEnd()
}

function managerLines(manager: ManagerView): string[] {
  const { today, week, lanes, busiest } = manager
  if (week.turns === 0) return [stateLine(manager)]
  const counts = [
    { name: 'Today', ...today },
    { name: 'Last 7 days', ...week },
    ...lanes.map((counted) => ({ ...counted, name: `  ${counted.lane}` })),
    ...busiest.map((counted) => ({ ...counted, name: `  “${counted.name}”` })),
  ]
  return [
    stateLine(manager),
    '',
    styled('dim', row(['Turns', 'Idle', 'Failed', 'Tokens'], '')),
    ...counts.map(({ turns, idle, failed, tokens, name }) => row([turns, idle, failed, tokens], name)),
  ]
}

export function addManagerCommands(program: Command): void {
  jsonCommand(program, 'manager', 'show the manager and what it spends, or turn it on or off, pause or resume it')
    .addArgument(new Argument('[action]').choices(['on', 'off', 'pause', 'resume']))
    .addArgument(new Argument('[agent]', 'what it runs on, with `on`').choices(MANAGER_AGENTS))
    .action(async (action, agent, options) => {
      const manager = action
        ? await (await connectOrStart())('POST /api/manager', { action, agent })
        : await connect()('GET /api/manager', {})
      show(options, manager, managerLines)
    })
}
