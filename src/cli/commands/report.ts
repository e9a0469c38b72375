import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { Api } from '../../app/api.ts'
import { ApiError, createClient } from '../../client/client.ts'
import { nodeTransport } from '../../client/node-transport.ts'
import { ANSWERED_NOW, KEPT, type SpooledRequest, spool } from '../../client/spool.ts'
import { sessionAddress } from '../connection.ts'
import { type JsonOption, printable, show, UsageError } from '../output.ts'
import { jsonCommand, repeatable } from './command.ts'
import { depositCommand, depositInput } from './waves.ts'

type Tool = keyof Api extends infer Route ? (Route extends `POST /api/report/${infer Name}` ? Name : never) : never

function keep(folder: string, whyNotTaken: ApiError, request: SpooledRequest): void {
  try {
    spool(folder, request)
  } catch (error) {
    const why = error instanceof Error ? error.message : String(error)
    const advice = `This report could not be kept for later either (${why}): make it again once that is mended.`
    throw new UsageError('report_not_kept', `${whyNotTaken.message}\n${advice}`)
  }
}

async function report<Name extends Tool>(
  tool: Name,
  input: Api[`POST /api/report/${Name}`]['input'],
  options: JsonOption,
): Promise<void> {
  const address = sessionAddress()
  if (!address)
    throw new UsageError(
      'forbidden_for_person',
      '`vigie report` only works inside a task’s session; launch one with `vigie run`.',
    )
  const { VIGIE_SPOOL: spoolFolder, CODEX_THREAD_ID: thread, CODEX_SESSION_ID: session } = process.env
  const headers = {
    'x-vigie-report': randomUUID(),
    ...(thread ? { 'x-vigie-thread': thread } : {}),
    ...(session ? { 'x-vigie-session': session } : {}),
  }
  try {
    const reply = await createClient({ ...address, headers, transport: nodeTransport })(
      `POST /api/report/${tool}`,
      input,
    )
    show(options, reply, ({ message }) => [printable(message)])
  } catch (error) {
    const isRefused =
      !(error instanceof ApiError) || (error.status > 0 && error.status < 500 && error.code !== 'not_vigie')
    if (isRefused || !spoolFolder || ANSWERED_NOW.includes(tool)) throw error
    keep(spoolFolder, error, {
      path: `/api/report/${tool}`,
      headers: { ...headers, authorization: `Bearer ${address.token}` },
      body: JSON.stringify(input),
    })
    show(options, { spooled: true, message: KEPT }, () => [KEPT])
  }
}

function stepOf(written: string): { text: string; status: 'pending' | 'active' | 'done' } {
  const [, mark, text = written] = /^\[([ x>])\]\s*(.+)$/s.exec(written) ?? []
  return { text, status: mark === 'x' ? 'done' : mark === '>' ? 'active' : 'pending' }
}

export function addReportCommands(program: Command): void {
  const parent = program.command('report').description('the agent’s tools, from inside its session')

  jsonCommand(parent, 'status', 'read the task, its open asks and who has control').action((options) =>
    report('status', {}, options),
  )

  jsonCommand(
    parent,
    'steps <steps...>',
    'declare all the steps; start one with "[x]" if it is done, "[>]" if it is under way',
  ).action((steps: string[], options) => report('set_steps', { steps: steps.map(stepOf) }, options))

  jsonCommand(parent, 'milestone <text>', 'report progress; this closes your earlier questions')
    .option('--pr <url>', 'a PR that it concerns')
    .action((text: string, options) => report('milestone', { text, pr: options.pr }, options))

  jsonCommand(parent, 'ask <text>', 'put a question to the person; the answer comes as a message')
    .option('--choice <label>', 'a possible answer (repeatable)', repeatable)
    .option('--key <key>', 'asking again with the same key rewords the open ask')
    .option('--default <answer>', 'the answer that you would choose')
    .option('--due <date>', 'when the answer is needed, such as 2030-01-31')
    .option('--blocker', 'you cannot go on without it')
    .action((question: string, { json, choice: choices, blocker, ...rest }) =>
      report('ask', { ...rest, question, choices, kind: blocker ? 'blocker' : 'question' }, { json }),
    )

  jsonCommand(parent, 'resolve [ask]', 'close one of your asks, by its id or key')
    .option('--how <text>', 'how it was settled')
    .action((id: string | undefined, options) => report('resolve_ask', { id, how: options.how }, options))

  jsonCommand(parent, 'deliver <paths...>', 'hand over files that belong in no commit').action(
    (paths: string[], options) => report('deliver', { paths: paths.map((path) => resolve(path)) }, options),
  )

  jsonCommand(
    parent,
    'subtask <prompt>',
    'give a part of the work to another agent, which starts from your last commit',
  )
    .option('--title <title>', 'its title')
    .option('--agent <name>', 'its agent (default: yours)')
    .action((prompt: string, { json, ...rest }) => report('add_subtask', { ...rest, prompt }, { json }))

  jsonCommand(parent, 'feedback <number>', 'mark a piece of feedback as handled, once you have shipped its fix')
    .option('--pr <url>', 'your PR with the fix (default: your latest)')
    .action((id: string, options) => report('resolve_feedback', { id: Number(id), pr: options.pr }, options))

  depositCommand(parent).action((paths: string[], options) =>
    report('deposit_ticket', depositInput(paths, options), options),
  )

  jsonCommand(
    parent,
    'withdraw [ticket]',
    'take a ticket of yours out of the queue; its files stay as they are',
  ).action((id: string | undefined, options) => report('withdraw_ticket', { id }, options))

  jsonCommand(parent, 'reserve', 'take the next change id')
    .option('--repo <name>', 'the repository (default: yours)')
    .action((options) => report('reserve_change', { repo: options.repo }, options))

  jsonCommand(parent, 'append <file> <text>', 'add an entry to a shared file, such as the change log')
    .requiredOption('--change <id>', 'the change that it belongs to')
    .option('--repo <name>', 'the repository (default: yours)')
    .action((path: string, text: string, { json, ...rest }) =>
      report('append_shared', { ...rest, path, text, folder: process.cwd() }, { json }),
    )

  jsonCommand(parent, 'finish <text>', 'say that the task is complete; the verdict comes as a message').action(
    (summary: string, options) => report('finish', { summary }, options),
  )
}
