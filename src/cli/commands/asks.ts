import { type Command, InvalidArgumentError } from 'commander'
import type { AskView } from '../../app/api.ts'
import type { Call } from '../../client/client.ts'
import { confirm } from '../confirm.ts'
import { connect } from '../connection.ts'
import { inboxLines, settledLine } from '../format.ts'
import { type JsonOption, printable, show, UsageError } from '../output.ts'
import { markActedOn, markSeen, replacesSeen, seenVersion } from '../seen.ts'
import { jsonCommand } from './command.ts'

interface AnswerOptions extends JsonOption {
  version?: number
  yes?: boolean
}

/** A task's id stands for its ask, when it has just one. */
async function askNamed(call: Call, id: string): Promise<AskView> {
  if (id.includes('-')) return call('GET /api/asks/{id}', { id })
  const { asks } = await call('GET /api/tasks/{id}', { id })
  if (asks[0] && asks.length === 1) {
    if (!replacesSeen(asks[0])) return asks[0]
    throw new UsageError('ask_stale', `That task asks something else now; read it with \`vigie show ${id}\`.`)
  }
  const ids = asks.map((ask) => ask.id).join(', ')
  throw new UsageError(
    'ask_not_found',
    ids ? `That task has several asks; name one of ${ids}.` : 'That task has no open ask.',
  )
}

function versionNumber(written: string): number {
  if (!/^\d{1,9}$/.test(written)) throw new InvalidArgumentError('Give the number that `vigie inbox --json` shows')
  return Number(written)
}

async function answer(id: string, words: string[], options: AnswerOptions): Promise<void> {
  const call = connect()
  const ask = await askNamed(call, id)
  const given = words.length > 0 ? words.join(' ') : undefined
  const question = ask.buttons.find((button) => button.answer === given?.toLowerCase())?.confirm
  if (question && !options.yes) await confirm(question)
  const answered = await call('POST /api/asks/{id}/answer', {
    id: ask.id,
    version: options.version ?? seenVersion(ask),
    answer: given,
  })
  markActedOn(ask)
  show(options, answered, () => [printable(`Answered “${answered.ending?.answer ?? given}”: ${answered.title}`)])
}

export function addAskCommands(program: Command): void {
  jsonCommand(program, 'inbox', 'list what needs you')
    .option('--settled', 'list what was settled in the last 24 h instead')
    .action(async (options) => {
      const inbox = await connect()('GET /api/inbox', options.settled ? { settled: 100_000 } : {})
      const open = [...inbox.lines, ...inbox.earlier].flatMap(({ name, asks }) => asks.map((ask) => ({ ...ask, name })))
      markSeen(open)
      if (!options.settled) return show(options, { items: open, next: null }, () => inboxLines(inbox))
      show(options, { items: inbox.settled, next: null }, ({ items }) =>
        items.length > 0 ? items.map(settledLine) : ['Nothing was settled in the last 24 h.'],
      )
    })

  jsonCommand(program, 'answer <ask> [answer...]', 'answer an ask, named by its id or its task’s')
    .option('--version <number>', 'the version that you read (default: the one last shown here)', versionNumber)
    .option('--yes', 'do not ask for confirmation')
    .action(answer)

  jsonCommand(program, 'close <ask>', 'close an ask without answering; for a merge ask, this closes its PR')
    .option('--version <number>', 'the version that you read (default: the one last shown here)', versionNumber)
    .action(async (id: string, options) => {
      const call = connect()
      const ask = await askNamed(call, id)
      const closed = await call('POST /api/asks/{id}/close', {
        id: ask.id,
        version: options.version ?? seenVersion(ask),
      })
      markActedOn(ask)
      show(options, closed, () => [`Closed: ${printable(closed.title)}`])
    })

  jsonCommand(program, 'reopen <ask>', 'reopen an ask that closed in the last day').action(
    async (id: string, options) => {
      const call = connect()
      const { version } = await call('GET /api/asks/{id}', { id })
      const reopened = await call('POST /api/asks/{id}/reopen', { id, version })
      markSeen([reopened])
      show(options, reopened, () => [`Reopened: ${printable(reopened.title)}`])
    },
  )
}
