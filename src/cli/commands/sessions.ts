import { spawnSync } from 'node:child_process'
import { Argument, type Command } from 'commander'
import { confirm } from '../confirm.ts'
import { connect, connectOrStart } from '../connection.ts'
import { taskLine } from '../format.ts'
import { asJson, type JsonOption, print, printable, show, UsageError } from '../output.ts'
import { jsonCommand } from './command.ts'

async function attach(id: string, options: JsonOption): Promise<void> {
  const attachment = await connect()('GET /api/tasks/{id}/attach', { id })
  if (options.json) return print(asJson(attachment))
  if (!process.stdin.isTTY)
    throw new UsageError('no_terminal', '`vigie attach` needs a terminal; run it from one, or use the page’s.')
  const [tmux = 'tmux', ...words] = attachment.command
  // Without this, tmux refuses to run inside the person's own tmux.
  const { TMUX: _, ...env } = process.env
  process.exitCode = spawnSync(tmux, words, { stdio: 'inherit', env }).status ?? 1
}

async function resume(id: string | undefined, options: JsonOption): Promise<void> {
  const call = await connectOrStart()
  if (id) return show(options, await call('POST /api/tasks/{id}/resume', { id }), (task) => [taskLine(task)])
  show(options, await call('POST /api/resume'), ({ items }) =>
    items.length > 0 ? items.map(taskLine) : ['No session was lost; `vigie resume ID` resumes a closed one.'],
  )
}

async function amend(id: string, words: string[], options: JsonOption): Promise<void> {
  const call = connect()
  const pending = (await call('GET /api/tasks/{id}', { id })).amendments.filter(({ status }) => status === 'pending')
  const lines = pending.map(({ number, text }) => `  ${number}. ${text}`)
  if (pending.length > 0) await confirm(['This supersedes what is still pending:', ...lines, 'Send it?'].join('\n'))
  const supersedes = pending.map(({ number }) => number)
  const amendment = await call('POST /api/tasks/{id}/amendments', { id, text: words.join(' '), supersedes })
  show(options, amendment, ({ number, superseded }) => [
    `Amendment ${number} is pending${superseded.length > 0 ? `, and supersedes ${superseded.join(', ')}` : ''}.`,
  ])
}

export function addSessionCommands(program: Command): void {
  jsonCommand(program, 'tell <id> <text...>', 'send a task’s agent a message')
    // A message often names a flag, and is rarely quoted.
    .allowUnknownOption()
    .option('--direct', 'write to this task even if one of its subtasks waits for an answer')
    .action(async (id: string, words: string[], options) => {
      const sent = await connect()('POST /api/tasks/{id}/messages', {
        id,
        text: words.join(' '),
        direct: options.direct,
      })
      show(options, sent, () => [
        sent.askId
          ? printable(`That answered the question of subtask ${sent.taskId}, “${sent.taskTitle}”.`)
          : `Message ${sent.id} is ${sent.status}: ${sent.why}. \`vigie show ${id}\` follows it.`,
      ])
    })

  jsonCommand(
    program,
    'amend <id> <text...>',
    'change a task’s instructions; the agent reads it before its next action',
  )
    .allowUnknownOption()
    .action(amend)

  for (const [act, description] of [
    ['withdraw', 'withdraw a message that has not left'],
    ['retry', 'send a failed message again'],
  ] as const) {
    jsonCommand(program, `${act} <message>`, description).action(async (messageId: string, options) => {
      const task = await connect()(`POST /api/tasks/{id}/messages/{messageId}/${act}`, {
        id: messageId.split('-')[0] ?? '',
        messageId,
      })
      show(options, task, () => [
        `Message ${messageId} is ${task.messages.find(({ id }) => id === messageId)?.status ?? 'waiting'}.`,
      ])
    })
  }

  jsonCommand(program, 'attach <id>', 'open a task’s terminal; Ctrl+B then D leaves it').action(attach)

  jsonCommand(program, 'resume [id]', 'resume a task’s session, or all that were lost')
    .option('--all', 'all that were lost (the default)')
    .action(resume)

  jsonCommand(program, 'stop-session <id>', 'end a task’s session; it can be resumed').action(
    async (id: string, options) => {
      show(options, await connect()('POST /api/tasks/{id}/stop', { id }), () => [`Stopping the session of ${id}.`])
    },
  )

  jsonCommand(program, 'control <id>', 'say who follows a task')
    .addArgument(new Argument('<who>').choices(['human', 'manager']))
    .action(async (id: string, control: 'human' | 'manager', options) => {
      show(options, await connect()('POST /api/tasks/{id}/control', { id, control }), (task) => [`${task.follows}.`])
    })
}
