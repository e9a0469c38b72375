import { text } from 'node:stream/consumers'
import { type Command, InvalidArgumentError } from 'commander'
import { allPages } from '../../client/all-pages.ts'
import { connect, connectOrStart } from '../connection.ts'
import { byNeed, LABEL_NAMES, taskDetailLines, taskLine } from '../format.ts'
import { impliedRepo } from '../implied-repo.ts'
import { clockTime, indented, printable, show, styled, warn } from '../output.ts'
import { markSeen } from '../seen.ts'
import { autonomyOption, jsonCommand, repeatable } from './command.ts'

function labelList(written: string): string {
  if (written.split(',').every((label) => LABEL_NAMES.includes(label))) return written
  throw new InvalidArgumentError(`Use ${LABEL_NAMES.join(', ')}`)
}

function addRun(program: Command): void {
  jsonCommand(program, 'run <prompt>', 'launch a task; "-" reads the prompt from standard input')
    .option('--repo <name>', 'the repository (default: the one you are in, or the only one)')
    .option('--title <title>', 'its title (default: the prompt’s first line)')
    .option('--agent <name>', 'claude, codex, or one from config.yaml')
    .option('--model <name>', 'the agent’s model')
    .option('--plan', 'have the agent propose a plan first')
    .addOption(autonomyOption('what it may do without asking'))
    .option('--may-merge-and-deploy', 'its merges and deployments raise no ask')
    .option('--parent <id>', 'make it a subtask, which starts from that task’s branch')
    .option('--goal <id>', 'make it a task of that goal')
    .option('--after <id>', 'wait until that task is done (repeatable)', repeatable)
    .option('--due <date>', 'its due date, such as 2030-01-31')
    .action(async (given: string, { json, after, due, repo: named, ...choices }) => {
      const call = await connectOrStart()
      const prompt = given === '-' ? await text(process.stdin) : given
      const repo = named ?? (choices.parent || choices.goal ? undefined : await impliedRepo(call))
      const task = await call('POST /api/tasks', { ...choices, prompt, repo, dependsOn: after, dueAt: due })
      const warnings =
        (await call('GET /api/repos', { limit: 1000 })).items.find(({ name }) => name === repo)?.warnings ?? []
      for (const warning of warnings) warn(`Warning: ${warning}`)
      show({ json }, task, () => [taskLine(task)])
    })
}

export function addTaskCommands(program: Command): void {
  addRun(program)

  jsonCommand(program, 'tasks', 'list the tasks, those that need you first')
    .option('--repo <name>', 'only this repository’s')
    .option('--goal <id>', 'only this goal’s')
    .option('--label <labels>', 'only these, such as needs_you,working', labelList)
    .option('--search <text>', 'only titles that hold this')
    .action(async ({ json, ...filter }) => {
      const items = (await allPages((page) => connect()('GET /api/tasks', { ...filter, ...page }))).sort(byNeed)
      const none = Object.keys(filter).length > 0 ? 'No task matches.' : 'No task; `vigie run PROMPT` launches one.'
      show({ json }, { items, next: null }, () => (items.length > 0 ? items.map(taskLine) : [none]))
    })

  jsonCommand(program, 'show <id>', 'show a task').action(async (id: string, options) => {
    const task = await connect()('GET /api/tasks/{id}', { id })
    markSeen(task.asks)
    show(options, task, taskDetailLines)
  })

  jsonCommand(program, 'diff <id>', 'show what a task’s commits change').action(async (id: string, options) => {
    show(options, await connect()('GET /api/tasks/{id}/diff', { id }), ({ files, omittedFiles }) => [
      ...files.map(({ path, patch, binary }) =>
        printable(patch?.replaceAll('\r\n', '\n').trimEnd() ?? `${path}: ${binary ? 'binary' : 'too large to show'}`),
      ),
      ...(omittedFiles > 0 ? [`And ${omittedFiles} more files.`] : []),
    ])
  })

  jsonCommand(program, 'journal <id>', 'show what happened to a task, by whom, and on what evidence').action(
    async (id: string, options) => {
      const items = await allPages((page) => connect()('GET /api/tasks/{id}/journal', { id, ...page }))
      show(options, { items, next: null }, () =>
        items
          .toReversed()
          .flatMap(({ at, by, text: what, evidence }) => [
            `${styled('dim', `${clockTime(at)} ${by.padEnd(6)}`)} ${printable(what)}`,
            ...(evidence ? indented(evidence, 13) : []),
          ]),
      )
    },
  )

  const acts = [
    ['start', 'start a waiting task at once'],
    ['accept', 'accept a task’s result, certified or not'],
    ['abandon', 'end a task with no result; its branch is kept'],
  ] as const
  for (const [act, description] of acts) {
    jsonCommand(program, `${act} <id>`, description).action(async (id: string, options) => {
      show(options, await connect()(`POST /api/tasks/{id}/${act}`, { id }), (task) => [
        taskLine(task),
        ...task.notices.flatMap((notice) => indented(notice, 2)),
      ])
    })
  }

  jsonCommand(program, 'request-changes <id> <text...>', 'reopen a finished task with what to change').action(
    async (id: string, words: string[], options) => {
      show(options, await connect()('POST /api/tasks/{id}/request-changes', { id, text: words.join(' ') }), (task) => [
        taskLine(task),
      ])
    },
  )
}
