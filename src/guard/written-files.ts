import { type Arguments, hasOption, optionValues, readArguments } from './arguments.ts'
import { programName } from './program-name.ts'

export interface Target {
  word: string
  /** All that lies below it too. */
  isDeep: boolean
  /** It acts on the name, so a link there is not followed. */
  isOfName: boolean
}

const file = (word: string): Target => ({ word, isDeep: false, isOfName: false })
const tree = (word: string): Target => ({ word, isDeep: true, isOfName: true })

function operandsOf({ operands, trailing }: Arguments): string[] {
  return [...operands, ...trailing]
}

/** The files that a patch in Codex's format, or a unified diff, names. */
export function patchedFiles(patch: string): string[] {
  const named = /^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |--- a\/|\+\+\+ b\/)([^\t\r\n]+)/gm
  return [...new Set([...patch.matchAll(named)].map(([, path = '']) => path.trim()))]
}

/** The destination may be a file, or a folder that takes each source under its own name. */
function copied(args: string[], isMove: boolean): Target[] {
  const parsed = readArguments(args, '-t --target-directory -S --suffix -m --mode')
  const [folder] = optionValues(parsed, '-t --target-directory')
  const sources = operandsOf(parsed)
  const destination = folder ?? sources.pop()
  if (destination === undefined) return []
  const inside = sources.map((source) => `${destination}/${source.replace(/\/+$/, '').split('/').at(-1)}`)
  return [file(destination), ...inside.map(tree), ...(isMove ? sources.map(tree) : [])]
}

/** Without an option that gives the script, the first operand is it. */
function editedInPlace(args: string[], scriptOptions: string): Target[] {
  const isInPlace = args.some((arg) => /^(-[Ernszplaw0]*i|--in-place)/.test(arg))
  const parsed = readArguments(
    args.map((arg) => arg.replace(/^(-[a-zA-Z0]*?i)[.~].*/, '$1')).filter(Boolean),
    scriptOptions,
  )
  return isInPlace
    ? operandsOf(parsed)
        .slice(hasOption(parsed, scriptOptions) ? 0 : 1)
        .map(file)
    : []
}

/** The files that a command writes, for the commands whose words tell. */
export function writtenBy([first = '', ...args]: string[], input: string | null): Target[] {
  const operands = (valued = ''): string[] => operandsOf(readArguments(args, valued))
  const program = programName(first)
  switch (program) {
    case 'rm':
    case 'unlink':
    case 'shred':
      return operands().map(tree)
    case 'tee':
    case 'sponge':
      return operands().map(file)
    case 'truncate':
      return operands('-s --size -r --reference').map(file)
    case 'chmod':
      return args
        .filter((arg) => !/^-[Rfv-]/.test(arg))
        .slice(1)
        .map(args.includes('-R') ? tree : file)
    case 'mv':
    case 'cp':
    case 'ln':
    case 'install':
      return copied(args, program === 'mv')
    case 'sed':
    case 'gsed':
      return editedInPlace(args, '-e --expression -f --file')
    case 'perl':
      return editedInPlace(args, '-e -E')
    case 'dd':
      return args.flatMap((arg) => (arg.startsWith('of=') ? [file(arg.slice(3))] : []))
    case 'patch':
      return [...operands('-i -p -d -o').slice(0, 1), ...patchedFiles(input ?? '')].map(file)
    case 'apply':
    case 'apply_patch':
      return patchedFiles(input ?? args.join('\n')).map(file)
    default:
      return []
  }
}
