export interface Arguments {
  options: { name: string; value: string | null }[]
  operands: string[]
  /** What follows `--`. */
  trailing: string[]
}

/** `valued` names the options that take a value, with spaces between them. */
export function readArguments(args: string[], valued = ''): Arguments {
  return read(args, valued, false)
}

/** Stops at the first operand, as wrappers do. All the words from there on are operands. */
export function readLeadingOptions(args: string[], valued = ''): Arguments {
  const { options, operands, trailing } = read(args, valued, true)
  return { options, operands: [...operands, ...trailing], trailing: [] }
}

export function hasOption(args: Arguments, names: string): boolean {
  const wanted = names.split(' ')
  return args.options.some(({ name, value }) => wanted.includes(name) && value !== 'false' && value !== 'none')
}

export function optionValues(args: Arguments, names: string): string[] {
  const wanted = names.split(' ')
  return args.options.flatMap(({ name, value }) => (wanted.includes(name) && value !== null ? [value] : []))
}

export function isHelpOrDryRun(args: Arguments): boolean {
  return hasOption(args, '--help -help -h --dry-run --dryrun')
}

/**
 * Whether the arguments start with those words, options aside. No list of a tool's options stays complete,
 * so a word that does not match is passed over when it may be the value of the option before it.
 */
export function startsWithWords(args: string[], words: string[], valued = ''): boolean {
  const takesValue = valued.split(' ')
  let matched = 0
  let before = ''
  for (const arg of args) {
    if (matched === words.length) break
    const isValue = before !== '' && takesValue.includes(before)
    if (!isValue && arg === words[matched]) matched++
    else if (!/^[-+]|^\w+=/.test(arg) && !/^-[^=]+$/.test(before)) return false
    before = isValue ? '' : arg
  }
  return matched === words.length
}

function read(args: string[], valued: string, stopAtOperand: boolean): Arguments {
  const takesValue = valued.split(' ')
  const options: Arguments['options'] = []
  const operands: string[] = []
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? ''
    if (arg === '--') return { options, operands, trailing: args.slice(at + 1) }
    if (!/^-./.test(arg)) {
      if (stopAtOperand) return { options, operands: args.slice(at), trailing: [] }
      operands.push(arg)
      continue
    }
    const equals = arg.indexOf('=')
    const name = equals < 0 ? arg : arg.slice(0, equals)
    if (takesValue.includes(name)) {
      options.push({ name, value: equals < 0 ? (args[++at] ?? null) : arg.slice(equals + 1) })
    } else if (arg.startsWith('--') || arg === '-help') {
      options.push({ name, value: equals < 0 ? null : arg.slice(equals + 1) })
    } else {
      for (let letter = 1; letter < arg.length; letter++) {
        const short = `-${arg[letter]}`
        const value = takesValue.includes(short) ? arg.slice(letter + 1) || (args[++at] ?? '') : null
        // In `-refresh=false` and its like, the h asks for no help.
        if (short !== '-h' || arg === short || value !== null) options.push({ name: short, value })
        if (value !== null) break
      }
    }
  }
  return { options, operands, trailing: [] }
}
