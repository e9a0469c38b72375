import { type Command, InvalidArgumentError, Option } from 'commander'

/** A command that lists or acts, and so takes `--json`. */
export function jsonCommand(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print JSON')
}

/** It also runs when its group is named alone. */
export function listCommand(group: Command, description: string): Command {
  return group.command('list', { isDefault: true }).description(description).option('--json', 'print JSON')
}

export function autonomyOption(description: string): Option {
  return new Option('--autonomy <level>', description).choices(['default', 'edits', 'full'])
}

export function wholeNumber(written: string): number {
  if (!/^\d{1,9}$/.test(written)) throw new InvalidArgumentError('Give a whole number')
  return Number(written)
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}
