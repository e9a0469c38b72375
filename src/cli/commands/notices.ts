import { Argument, type Command } from 'commander'
import { connect } from '../connection.ts'
import { clockTime, indented, printable, show, styled } from '../output.ts'
import { jsonCommand, listCommand } from './command.ts'

export function addNoticeCommands(program: Command): void {
  const notices = program.command('notices').description('list notices, and test their channels')
  listCommand(notices, 'list the latest notices').action(async (options) => {
    const listed = await connect()('GET /api/notices', { limit: 30 })
    const lines = listed.items
      .toReversed()
      .flatMap(({ at, kind, subject, heading }) => [
        `${styled('dim', `${clockTime(at)}  ${kind}`)}  ${styled('bold', subject.name)}`,
        ...indented(heading, 2),
      ])
    show(options, listed, () => (lines.length > 0 ? lines : ['No notice yet.']))
  })
  jsonCommand(notices, 'test', 'send yourself a test notice')
    .addArgument(new Argument('<channel>').choices(['push', 'slack', 'email']))
    .action(async (channel: 'push' | 'slack' | 'email', options) => {
      const { dispatches } = await connect()('POST /api/channels/{channel}/test', { channel })
      const latest = dispatches.find((dispatch) => dispatch.channel === channel)
      const isSent = latest?.status === 'sent'
      show(options, latest, () => [
        isSent ? 'Sent.' : printable(`Not sent: ${latest?.problem ?? 'it is waiting its turn'}.`),
      ])
      if (!isSent) process.exitCode = 1
    })
}
