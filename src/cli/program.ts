import { Command, type ParseOptionsResult } from 'commander'
import { UsageError } from './output.ts'

const OPTION_SHAPE = /^--?[a-z][\w-]*(=|$)/i

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name()
}

/** A command whose mistakes are told like any other, and which takes "- first\n- second" for text, not an option. */
export class VigieCommand extends Command {
  override createCommand(name?: string): Command {
    return new VigieCommand(name)
  }

  override parseOptions(words: string[]): ParseOptionsResult {
    const parsed = super.parseOptions(words)
    if (this.commands.length > 0) return parsed
    const end = parsed.unknown.includes('--') ? parsed.unknown.indexOf('--') : parsed.unknown.length
    if (parsed.unknown.slice(0, end).some((word) => OPTION_SHAPE.test(word))) return parsed
    return { operands: [...parsed.operands, ...parsed.unknown.toSpliced(end, 1)], unknown: [] }
  }

  override error(message: string): never {
    const [problem = '', suggestion] = message.replace(/^error: /, '').split('\n')
    const mayBeText = problem.startsWith('unknown option') && this.registeredArguments.length > 0
    const usage = `\`${pathOf(this)} --help\` shows the usage${mayBeText ? ', and `--` goes before text that starts with a dash' : ''}.`
    const remedy = suggestion?.replace(/^\(D(.*)\)$/, 'd$1') ?? usage
    throw new UsageError('usage', `${problem.charAt(0).toUpperCase()}${problem.slice(1).replace(/\.$/, '')}; ${remedy}`)
  }
}
