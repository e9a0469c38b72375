import { type Command, Option } from 'commander'
import type { Api } from '../../app/api.ts'
import { allPages } from '../../client/all-pages.ts'
import { confirm } from '../confirm.ts'
import { connect, connectOrStart } from '../connection.ts'
import { goalDetailLines, goalLine, workLogLines } from '../goal-format.ts'
import { watchGoal, workLogSince } from '../goal-watch.ts'
import { impliedRepo } from '../implied-repo.ts'
import { show, warn } from '../output.ts'
import { markSeen } from '../seen.ts'
import { autonomyOption, jsonCommand, listCommand, repeatable } from './command.ts'

type Registration = Api['POST /api/goals']['input']

function addCreate(goal: Command): void {
  jsonCommand(goal, 'create [purpose]', 'register a goal, from flags or a file; flags win')
    .option('--file <path>', 'YAML or JSON with purpose, criteria, outOfScope, constraints…; "-" is standard input')
    .option('--title <title>', 'its title (default: the purpose’s first line)')
    .option('--criterion <text>', 'an acceptance criterion (repeatable)', repeatable)
    .option('--out-of-scope <text>', 'something that it leaves alone (repeatable)', repeatable)
    .option('--constraint <text>', 'a limit on how it is done (repeatable)', repeatable)
    .option('--repo <name>', 'the repository (default: the one you are in, or the only one)')
    .option('--target <branch>', 'the branch that it merges into (default: the repository’s base)')
    .option('--agent <name>', 'the agent of its tasks')
    .option('--model <name>', 'that agent’s model')
    .addOption(autonomyOption('what its tasks may do without asking'))
    .addOption(new Option('--main-merge <mode>', 'whether its merge waits for you').choices(['approve', 'auto']))
    .option('--auto-run', 'its tasks start by themselves')
    .option('--no-auto-run', 'its tasks wait for `vigie goal run` or `vigie goal watch`')
    .action(async (purpose: string | undefined, { json, file, criterion: criteria, ...flags }) => {
      const given = Object.entries({ ...flags, purpose, criteria }).filter(([, value]) => value !== undefined)
      const written = file ? await (await import('../goal-file.ts')).readGoalFile(file) : {}
      const terms = { ...written, ...Object.fromEntries(given) }
      const call = await connectOrStart()
      const made = await call('POST /api/goals', {
        ...terms,
        repo: terms.repo ?? (await impliedRepo(call)),
      } as Registration)
      for (const notice of made.notices) warn(notice)
      show({ json }, made, () => [goalLine(made)])
    })
}

function addControls(goal: Command): void {
  const acts = [
    ['run', 'let the tasks that wait to be run start, once'],
    ['pause', 'hold new tasks and events; running tasks go on'],
    ['resume', 'handle what was held'],
  ] as const
  for (const [act, description] of acts) {
    jsonCommand(goal, `${act} <id>`, description).action(async (id: string, options) => {
      show(options, await connect()(`POST /api/goals/{id}/${act}`, { id }), (now) => [goalLine(now)])
    })
  }

  jsonCommand(goal, 'abort <id> <reason...>', 'end a goal for good; its records and branches stay').action(
    async (id: string, words: string[], options) => {
      const call = connect()
      const asked = (await call('GET /api/goals/{id}', { id })).controls.find(({ act }) => act === 'abort')
      if (asked) await confirm(asked.confirm)
      show(options, await call('POST /api/goals/{id}/abort', { id, reason: words.join(' ') }), (now) => [goalLine(now)])
    },
  )

  jsonCommand(goal, 'complete <id> <commit>', 'say, in the manager’s place, that the goal is reached at that commit')
    .option('--check <text>', 'how a criterion was checked: one for each, in order', repeatable, [])
    .option('--for-person <text>', 'something still to check by hand (repeatable)', repeatable)
    .action(async (id: string, commit: string, { json, check: checks, forPerson }) => {
      show({ json }, await connect()('POST /api/goals/{id}/complete', { id, commit, checks, forPerson }), (now) => [
        goalLine(now),
      ])
    })
}

export function addGoalCommands(program: Command): void {
  const goal = program.command('goal').description('outcomes that the manager takes to one pull request')

  listCommand(goal, 'list the unfinished goals')
    .option('--all', 'and those that have ended')
    .action(async ({ json, all }) => {
      const items = await allPages((page) =>
        connect()('GET /api/goals', { state: all ? undefined : 'unfinished', ...page }),
      )
      const none = `No ${all ? '' : 'unfinished '}goal; \`vigie goal create\` registers one.`
      show({ json }, { items, next: null }, () => (items.length > 0 ? items.map(goalLine) : [none]))
    })

  jsonCommand(goal, 'show <id>', 'show a goal, with its tasks as git has them').action(async (id: string, options) => {
    const shown = await connect()('GET /api/goals/{id}', { id })
    markSeen(shown.asks)
    show(options, shown, goalDetailLines)
  })

  addCreate(goal)
  addControls(goal)
  jsonCommand(goal, 'watch <id>', 'follow its work log and let its tasks start, until it ends').action(watchGoal)

  jsonCommand(goal, 'log <id> [text...]', 'show its work log; with text, write in it, which wakes its manager')
    .option('--patrols', 'show the entries that only record a patrol too')
    .action(async (id: string, words: string[], { json, patrols }) => {
      const call = connect()
      if (words.length > 0)
        return show({ json }, await call('POST /api/goals/{id}/log', { id, text: words.join(' ') }), (now) => [
          goalLine(now),
        ])
      const items = (await workLogSince(call, id, 0)).filter(({ patrol }) => patrols || !patrol)
      show({ json }, { items, next: null }, () => items.flatMap(workLogLines))
    })
}
