import { Command, type ParseOptionsResult } from 'commander'
import { closest, distance } from 'fastest-levenshtein'
import { UsageError } from './output.ts'

const OPTION_SHAPE = /^--?[a-z][\w-]*(=|$)/i
const TYPO_EDITS = 2

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name()
}

function noSuchCommand(group: Command, word: string): string {
  const meant = closest(
    word,
    group
      .createHelp()
      .visibleCommands(group)
      .map((known) => known.name()),
  )
  const remedy =
    distance(word, meant) <= TYPO_EDITS ? `did you mean ${meant}?` : `\`${pathOf(group)} --help\` lists them.`
  return `There is no command ${word}; ${remedy}`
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
    throw new UsageError('usage', this.explain(message.replace(/^error: /, '')))
  }

  private explain(message: string): string {
    const [problem = '', suggestion] = message.split('\n')
    const hasExcess = problem.startsWith('too many arguments')
    // A group that acts by itself, or through its default, takes a mistyped command for an argument.
    const group = this.commands.length > 0 ? this : this.parent?.args[0] !== this.name() && this.parent
    if (hasExcess && group) return noSuchCommand(group, this.args[0] ?? '')

    const takesText = this.registeredArguments.length > 0
    const hint = hasExcess
      ? 'text of several words goes between quotes'
      : '`--` goes before text that starts with a dash'
    const mayBeText = takesText && (hasExcess || problem.startsWith('unknown option'))
    const usage = `\`${pathOf(this)} --help\` shows the usage${mayBeText ? `, and ${hint}` : ''}.`
    const remedy = suggestion?.replace(/^\(D(.*)\)$/, 'd$1') ?? usage
    return `${problem.charAt(0).toUpperCase()}${problem.slice(1).replace(/\.$/, '')}; ${remedy}`
  }
}
