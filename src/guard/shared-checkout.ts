import {
  type Arguments,
  hasOption,
  isHelpOrDryRun,
  optionValues,
  readArguments,
  readLeadingOptions,
} from './arguments.ts'
import { type Folder, isInside, pathFrom } from './folders.ts'
import { globalOptions } from './git.ts'
import { programName } from './program-name.ts'
import { forEachCommand, type RunCommand } from './shell.ts'
import { type Target, writtenBy } from './written-files.ts'

export interface Forbidden {
  act: 'commit' | 'push' | 'discard' | 'stage'
  command: string
}

export interface Write extends Omit<Target, 'word'> {
  path: string
  /** Its `*` and `?` may be the shell's. */
  isPattern: boolean
}

const committing = 'commit merge cherry-pick revert am update-ref filter-branch filter-repo fast-import'.split(' ')
const discarding = 'reset restore checkout switch checkout-index read-tree rebase pull'.split(' ')

type Exists = (path: string) => boolean

interface GitCall {
  subcommand: string
  args: string[]
  folder: Folder
  /** The repository that it is aimed at, if not by its folder. */
  aims: string[]
}

function readGitCall({ words: [program = '', ...args], folder }: RunCommand): GitCall | null {
  const global = readLeadingOptions(args, globalOptions)
  if (programName(program) !== 'git' || isHelpOrDryRun(global)) return null
  const [subcommand = '', ...rest] = global.operands
  const moved = optionValues(global, '-C').reduce(pathFrom, folder)
  return { subcommand, args: rest, folder: moved, aims: optionValues(global, '--git-dir --work-tree') }
}

function isDiscarding(subcommand: string, args: Arguments): boolean {
  const [verb = ''] = args.operands
  switch (subcommand) {
    case 'stash':
      return !['list', 'show', 'create'].includes(verb)
    case 'clean':
      return !hasOption(args, '-n')
    case 'bisect':
      return verb !== 'log'
    case 'sparse-checkout':
      return verb !== 'list'
    case 'apply':
      // Piped in, it is a diff of the checkout: everybody's changes.
      return hasOption(args, '-R --reverse') && !hasOption(args, '--check') && (verb === '' || verb === '-')
    case 'submodule':
      return verb === 'deinit' || (verb === 'update' && hasOption(args, '-f --force'))
    case 'branch':
      return hasOption(args, '-f --force -m -M --move -D')
    case 'symbolic-ref':
      return args.operands.length > 1
    default:
      return discarding.includes(subcommand)
  }
}

/** The checkout has one index, so a sweep would put the others' unfinished work in a person's next commit. */
function isStagingAll(subcommand: string, args: Arguments, folder: Folder, exists: Exists): boolean {
  if (!['add', 'stage'].includes(subcommand) || hasOption(args, '-n')) return false
  const paths = [...args.operands, ...args.trailing]
  if (paths.length === 0) return hasOption(args, '-A --all -u --update --no-ignore-removal --renormalize')
  return paths.some((word) => {
    const path = pathFrom(folder, word)
    return /^:|[*?]|(^|\/)\.{0,2}$/.test(word) || (path !== null && exists(`${path}/`))
  })
}

function gitActOf({ subcommand, args, folder }: GitCall, exists: Exists): Forbidden['act'] | null {
  const parsed = readArguments(args, '-m --message -F --file')
  if (isHelpOrDryRun(parsed)) return null
  if (subcommand === 'push') return hasOption(parsed, '-n') ? null : 'push'
  if (committing.includes(subcommand)) return 'commit'
  if (subcommand === 'subtree' && parsed.operands.includes('push')) return 'push'
  if (subcommand === 'subtree' && parsed.operands.some((word) => /^(add|merge|pull)$/.test(word))) return 'commit'
  if (isStagingAll(subcommand, parsed, folder, exists)) return 'stage'
  return isDiscarding(subcommand, parsed) ? 'discard' : null
}

function writesOf(command: RunCommand): Write[] {
  const call = readGitCall(command)
  const isWriting = call && ['rm', 'mv', 'apply'].includes(call.subcommand) && !call.args.includes('--check')
  const targets = writtenBy(isWriting ? [call.subcommand, ...call.args] : command.words, command.input)
  return targets.flatMap(({ word, ...how }) => {
    const path = pathFrom(call ? call.folder : command.folder, word)
    if (path === null) return []
    const literal = { ...how, path, isPattern: false }
    return /[*?]/.test(word) ? [literal, { ...literal, isPattern: true }] : [literal]
  })
}

/** Whether it takes a whole checkout, all that is in it, or its history. */
function isWiping({ path, isDeep }: Write, root: string): boolean {
  return isDeep && (isInside(path, root) || path === `${root}/*` || isInside(`${root}/.git`, path))
}

/** What a line would do in these checkouts that only a wave or a person may. A folder that it hides counts as theirs. */
export function forbiddenIn(line: string, folder: string, roots: string[], exists: Exists): Forbidden[] {
  const found: Forbidden[] = []
  const isShared = (path: Folder): boolean => path === null || roots.some((root) => isInside(root, path))
  const onCommand = (command: RunCommand): null => {
    const call = readGitCall(command)
    const isAimed = call && [call.folder, ...call.aims.map((aim) => pathFrom(call.folder, aim))].some(isShared)
    const act = isAimed ? gitActOf(call, exists) : null
    const removes = /^(rm|mv)$/.test(call?.subcommand ?? programName(command.words[0] ?? ''))
    const wipes = removes && writesOf(command).some((write) => roots.some((root) => isWiping(write, root)))
    if (act || wipes) found.push({ act: act ?? 'discard', command: command.text })
    return null
  }
  forEachCommand(line, onCommand, { folder })
  return found
}

/** The files that a line says it writes. A program may write others, which only their hashes will show. */
export function writesIn(line: string, folder: string): Write[] {
  const writes: Write[] = []
  const onCommand = (command: RunCommand): null => {
    writes.push(...writesOf(command))
    return null
  }
  const onRedirect = (path: string): void => {
    if (!path.startsWith('/dev/')) writes.push({ path, isDeep: false, isOfName: false, isPattern: false })
  }
  forEachCommand(line, onCommand, { folder, onRedirect })
  return writes
}
