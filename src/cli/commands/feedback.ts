import type { Command } from 'commander'
import { connect } from '../connection.ts'
import { clockTime, indented, show, styled } from '../output.ts'
import { jsonCommand, listCommand, wholeNumber } from './command.ts'

export function addFeedbackCommands(program: Command): void {
  const feedback = program.command('feedback').description('leave and list feedback')
  listCommand(feedback, 'list feedback')
    .option('--handled', 'that which is handled')
    .action(async (options) => {
      const listed = await connect()('GET /api/feedback', { status: options.handled ? 'handled' : 'open', limit: 1000 })
      const lines = listed.items.flatMap(({ id, author, at, text, handled }) => [
        `${styled('bold', String(id))}  ${styled('dim', `${author}, ${clockTime(at)}  ${handled?.pr ?? ''}`)}`,
        ...indented(text, 2),
      ])
      show(options, listed, () => (lines.length > 0 ? lines : ['None; `vigie feedback add TEXT` leaves some.']))
    })
  jsonCommand(feedback, 'add <text>', 'leave feedback').action(async (text: string, options) => {
    show(options, await connect()('POST /api/feedback', { text }), ({ id }) => [`Noted as feedback ${id}.`])
  })
  jsonCommand(feedback, 'handled', 'take it off the list')
    .argument('<number>', 'as `vigie feedback` shows it', wholeNumber)
    .option('--undo', 'put it back')
    .action(async (id: number, options) => {
      const marked = await connect()('POST /api/feedback/{id}', { id, handled: !options.undo })
      show(options, marked, () => [`Feedback ${marked.id} is ${marked.handled ? 'handled' : 'back on the list'}.`])
    })
}
