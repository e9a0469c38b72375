import type { Command } from 'commander'
import { isAtTerminal } from '../confirm.ts'
import { sessionAddress } from '../connection.ts'
import { UsageError } from '../output.ts'

async function chat(): Promise<void> {
  if (!isAtTerminal() || process.env.TERM === 'dumb')
    throw new UsageError(
      'no_terminal',
      '`vigie chat` needs a terminal; run it from one, or use the page, which `vigie` opens.',
    )
  const address = sessionAddress() ?? (await (await import('../background.ts')).ensureServer())
  // Ink reads these as it loads, and would draw nothing until the end, or ask for its developer tools.
  for (const name of ['CI', 'CONTINUOUS_INTEGRATION', 'DEV']) delete process.env[name]
  await (await import('../../tui/main.ts')).runChat(address)
}

export function addChatCommand(program: Command): void {
  program
    .command('chat')
    .description('talk with the manager, answer asks and steer goals in this terminal')
    .action(chat)
}
