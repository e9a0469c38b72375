import type { Call } from '../client/client.ts'
import { describeCheckout } from '../host/repository.ts'
import { ensureServer } from './background.ts'
import { openInBrowser } from './browser.ts'
import { isAtTerminal, saysYes } from './confirm.ts'
import { clientFor, linkTo, refuseInsideSession } from './connection.ts'
import { type JsonOption, print, printable, show, styled, warn } from './output.ts'

/** With nobody to ask, says which command would do it. */
async function offer(question: string, command: string, accept: () => Promise<string[]>): Promise<void> {
  if (!isAtTerminal()) return print(`${printable(question)} Run \`${command}\`.`)
  if (await saysYes(question, 'y')) print(...(await accept().catch((error: Error) => [error.message])).map(printable))
}

async function offerRepository(call: Call): Promise<void> {
  const checkout = await describeCheckout(process.cwd()).catch(() => null)
  const { items } = await call('GET /api/repos')
  if (!checkout || items.some(({ path }) => path === checkout.root || `${process.cwd()}/`.startsWith(`${path}/`)))
    return
  await offer(`Add the repository ${checkout.root}?`, 'vigie repo add .', async () => {
    const { name, warnings } = await call('POST /api/repos', { path: checkout.root })
    return [`Added ${name}.`, ...warnings]
  })
}

async function offerAdoption(call: Call): Promise<void> {
  if ((await call('GET /api/tasks', { limit: 1 })).items.length > 0) return
  const { length } = (await call('GET /api/adoptable', { limit: 1000 })).items
  if (length === 0) return
  await offer(
    `Follow the ${length === 1 ? 'agent session' : `${length} agent sessions`} that you started recently (read only)?`,
    'vigie adopt',
    async () => {
      const { items } = await call('POST /api/adopt', {})
      return [`Following ${items.length}.`]
    },
  )
}

/** Vigie is still of use with no agent, since it can follow sessions; so this is only a warning. */
async function warnOfMissingAgent(call: Call): Promise<void> {
  const { agents, defaultAgent: agent } = await call('GET /api/workspace')
  if (agents.some(({ name, installed }) => name === agent && installed)) return
  warn(`The agent ${agent} was not found, so tasks cannot start with it; \`vigie doctor\` says how to mend that.`)
}

export async function openVigie(options: JsonOption & { open: boolean }): Promise<void> {
  refuseInsideSession('vigie')
  const address = await ensureServer()
  const link = linkTo(address)
  await warnOfMissingAgent(clientFor(address))
  if (!options.json) {
    await offerRepository(clientFor(address))
    await offerAdoption(clientFor(address))
  }
  show(options, { url: address.url, link }, () => [`Vigie is ready: ${styled('bold', link)}`])
  if (options.open && !options.json) await openInBrowser(link)
}
