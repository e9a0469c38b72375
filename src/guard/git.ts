import type { Act, GuardContext } from './act.ts'
import {
  type Arguments,
  hasOption,
  isHelpOrDryRun,
  optionValues,
  readArguments,
  readLeadingOptions,
} from './arguments.ts'

/** Where the line's earlier commands have left the checkout. */
export interface Checkout {
  branch: string | null
  previous: string | null
}

export const globalOptions = '-C -c --git-dir --work-tree --namespace --config-env'
const newBranch = '-b -B -c -C --create --force-create --orphan'
const valuedOptions = new Map([
  ['push', '-o --push-option --repo --receive-pack --exec'],
  ['merge', '-m --message -F --file -s --strategy -X --strategy-option --into-name'],
  ['pull', '-s --strategy -X --strategy-option --depth'],
  ['rebase', '--onto -s --strategy -X --strategy-option -x --exec'],
  ['fetch', '--depth -j --jobs'],
  ['update-ref', '-m'],
  ['checkout', newBranch],
  ['switch', newBranch],
])
const deployRemote = /^(heroku|dokku)([-_@]|$)|\bgit\.heroku\.com[/:]/

export function gitAct(args: string[], checkout: Checkout, context: GuardContext): Act | null {
  const [subcommand, parsed] = readGit(args)
  if (subcommand === 'push') return pushAct(parsed, checkout.branch, context.base)
  return movesBase(subcommand, parsed, checkout.branch, context) ? 'merge' : null
}

export function followCheckout(args: string[], checkout: Checkout, base: string): void {
  const [subcommand, parsed] = readGit(args)
  if (subcommand !== 'checkout' && subcommand !== 'switch') return
  const branch = branchAfter(subcommand, parsed, checkout, base)
  if (branch === undefined) return
  checkout.previous = checkout.branch
  checkout.branch = branch
}

/** The answer, if those words ask git for the current branch. */
export function printedBranch([program, ...args]: string[], checkout: Checkout): string | null {
  const question = /^(branch --show-current|(rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/
  return program === 'git' && question.test(args.join(' ')) ? checkout.branch : null
}

function readGit(args: string[]): [subcommand: string | null, parsed: Arguments] {
  const global = readLeadingOptions(args, globalOptions)
  const [subcommand = '', ...rest] = global.operands
  const parsed = readArguments(rest, valuedOptions.get(subcommand))
  return [isHelpOrDryRun(global) || isHelpOrDryRun(parsed) ? null : subcommand, parsed]
}

/** Undefined when it only restores files. */
function branchAfter(command: string, args: Arguments, checkout: Checkout, base: string): string | null | undefined {
  const [created] = optionValues(args, newBranch)
  if (created) return created
  if (hasOption(args, '-d --detach')) return null
  const [target, ...paths] = args.operands
  if (!target || paths.length > 0 || args.trailing.length > 0 || hasOption(args, '-p --patch')) return undefined
  if (target === '-' || target === '@{-1}') return checkout.previous
  if (hasOption(args, '-t --track')) return target.slice(target.indexOf('/') + 1)
  const looksLikePath = command === 'checkout' && target !== base && /^\.|\/$|\.[a-z]+$/.test(target)
  return looksLikePath || target === 'HEAD' ? undefined : target
}

function pushAct(args: Arguments, branch: string | null, base: string): Act | null {
  if (hasOption(args, '-n')) return null
  const [remote = optionValues(args, '--repo')[0] ?? '', ...refspecs] = [...args.operands, ...args.trailing]
  if (deployRemote.test(remote)) return 'deploy'
  const autoMerge = /^merge_request\.(auto_merge|merge_when_pipeline_succeeds)$/
  if (optionValues(args, '-o --push-option').some((option) => autoMerge.test(option))) return 'merge'
  if (hasOption(args, '--all --branches --mirror')) return 'merge'
  const pushed = refspecs.length > 0 || hasOption(args, '--tags') ? refspecs : ['HEAD']
  return pushed.some((refspec) => pushesTo(refspec.replace(/^\+/, ''), branch, base)) ? 'merge' : null
}

function pushesTo(refspec: string, branch: string | null, base: string): boolean {
  // A lone colon pushes every branch that both sides have.
  if (refspec === ':') return true
  const target = branchName(refspec.slice(refspec.lastIndexOf(':') + 1))
  if (target === 'HEAD' || target === '@') return branch === base
  const [start = '', end] = target.split('*')
  return end === undefined ? target === base : start === 'refs/' || (base.startsWith(start) && base.endsWith(end))
}

/** Whether it brings other work into the local base. Catching up with the base's own remote does not. */
function movesBase(subcommand: string | null, args: Arguments, branch: string | null, context: GuardContext): boolean {
  const { base } = context
  const { operands } = args
  const [first, second] = operands
  const isBase = (name: string | undefined): boolean => name !== undefined && branchName(name) === base
  const isOtherWork = (name: string | undefined): boolean => name !== undefined && !isCopyOfBase(name, base)
  switch (subcommand) {
    case 'merge':
      if (branch === base) return operands.some(isOtherWork)
      // No branch is merged into itself, so this runs in another checkout, which is most likely on the base.
      return branch !== null && branch === context.branch && operands.includes(branch)
    case 'pull':
      return branch === base && operands.slice(1).some(isOtherWork)
    case 'rebase':
      return isBase(second ?? branch ?? undefined) && isOtherWork(first)
    case 'fetch':
      return operands.slice(1).some((refspec) => {
        const [source, target] = refspec.replace(/^\+/, '').split(':')
        return isBase(target) && (source === 'HEAD' || isOtherWork(source))
      })
    case 'branch':
      return hasOption(args, '-f --force') && !hasOption(args, '-d -D --delete') && isBase(first) && isNewTip(second)
    case 'update-ref':
      return first === `refs/heads/${base}` && !hasOption(args, '-d') && isNewTip(second)
    default:
      return false
  }

  function isNewTip(name = 'HEAD'): boolean {
    return name === 'HEAD' ? branch !== base : isOtherWork(name)
  }
}

function isCopyOfBase(revision: string, base: string): boolean {
  const name = branchName(revision.replace(/[~^].*/s, '')).replace(/^(refs\/)?remotes\//, '')
  const copies = [base, `origin/${base}`, `upstream/${base}`, 'origin/HEAD', 'HEAD', 'FETCH_HEAD']
  return copies.includes(name) || /@\{(u|upstream)\}$/.test(name)
}

function branchName(ref: string): string {
  return ref.replace(/^(refs\/)?heads\//, '')
}
