import { basename } from 'node:path'
import { checkedClient } from './declared.ts'
import { git, writeFiles } from './git.ts'
import { launchWithToken } from './session-token.ts'
import type { startVigie, Vigie } from './vigie.ts'

type Setup = NonNullable<Parameters<typeof startVigie>[0]>

/** `app` as a shared checkout, with no wave but those that the test causes. */
export function sharedSetup(settings = '', files: Record<string, string> = {}, config: object = {}): Setup {
  const repo = { files: { '.vigie.yaml': `checkout: shared\n${settings}`, ...files } }
  return { repo, config: { waves: { endOfDay: 'off' }, ...config } }
}

export function subjects(root: string): string[] {
  return git(root, 'log', '--reverse', '--format=%s').split('\n').slice(1)
}

/** Writes the files and deposits them, as a person. */
export function depositFiles(vigie: Vigie, root: string, files: Record<string, string>) {
  writeFiles(root, files)
  const paths = Object.keys(files)
  return vigie.call('POST /api/tickets', { paths, repo: basename(root), message: `Write ${paths[0]}` })
}

export function endDay(vigie: Vigie) {
  return vigie.call('POST /api/waves', { trigger: 'end-of-day' })
}

/** A `shell` task, and a client that calls as its agent. */
export async function launchDepositor(vigie: Vigie) {
  const { id, token } = await launchWithToken(vigie)
  return { id, call: checkedClient({ url: vigie.url, token }) }
}
