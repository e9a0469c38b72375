import type { Command } from 'commander'

/** A command that lists or acts, and so takes `--json`. */
export function jsonCommand(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print JSON')
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}
