import type { Act, GuardContext, GuardedAct } from './act.ts'
import { apiAct } from './api-calls.ts'
import { type Checkout, followCheckout, gitAct, printedBranch } from './git.ts'
import { ownAct, readOwnCommands } from './own.ts'
import { scriptAct } from './package-scripts.ts'
import { programName } from './program-name.ts'
import { forEachCommand, type RunCommand } from './shell.ts'
import { toolAct } from './tools.ts'

export { forbiddenIn } from './shared-checkout.ts'

/** The merges and deployments that a shell command line would perform, in order and each once. */
export function guardedActs(command: string, context: GuardContext): GuardedAct[] {
  const own = readOwnCommands(context.own)
  const checkout: Checkout = { branch: context.branch, previous: null }
  const found = new Map<string, GuardedAct>()
  forEachCommand(command, (run) => {
    for (const act of [ownAct(run.words, own), knownAct(run, checkout, context)]) {
      if (act) found.set(`${act} ${run.text}`, { act, command: run.text })
    }
    return printedBranch(run.words, checkout)
  })
  return [...found.values()]
}

function knownAct({ words, input }: RunCommand, checkout: Checkout, context: GuardContext): Act | null {
  const program = programName(words[0] ?? '')
  const args = words.slice(1)
  if (program !== 'git') {
    return toolAct(program, args) ?? scriptAct(program, args) ?? apiAct(program, args, input, context.base)
  }
  const act = gitAct(args, checkout, context)
  followCheckout(args, checkout, context.base)
  return act
}
