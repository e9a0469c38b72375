import { programName } from './program-name.ts'

/** What a command prints, for the few whose words tell. It may be piped to a shell, or substituted. */
export function printedBy(words: string[], input: string | null): string | null {
  const args = words.slice(1)
  switch (programName(words[0] ?? '')) {
    case 'echo':
      return withNewlines(args.slice(args.findIndex((arg) => !/^-[neE]+$/.test(arg))).join(' '))
    case 'printf':
      return /^%s(\\n)?$/.test(args[0] ?? '') ? args.slice(1).join('\n') : formatted(args)
    case 'cat':
      return args.every((arg) => arg === '-') ? input : null
    case 'tee':
      return input
    case 'which':
      return args[0] ?? null
    case 'command':
      return args[0] === '-v' ? (args[1] ?? null) : null
    default:
      return null
  }
}

function formatted([format = '', ...args]: string[]): string {
  return withNewlines(format).replace(/%[sd]/g, () => args.shift() ?? '')
}

function withNewlines(text: string): string {
  return text.replaceAll('\\n', '\n')
}
