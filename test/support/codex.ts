import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { startWith } from '../contract/agents.ts'
import { PROJECT } from './sandbox.ts'

/** Codex's sandbox leaves /tmp and TMPDIR writable, so nothing about it can be shown in there. */
export function outsideTemporaryFolders(): string {
  const folder = PROJECT.startsWith('/tmp/') ? '/var/tmp' : join(PROJECT, 'node_modules/.cache')
  mkdirSync(folder, { recursive: true })
  return folder
}

export async function startWithCodex(setup?: Parameters<typeof startWith>[1]) {
  const rig = await startWith('codex', setup)
  const { vigie } = rig
  const configFile = join(vigie.userHome, '.codex/config.toml')
  return {
    ...rig,
    configFile,
    /** Changes the person's own settings. */
    configure: (edit: (toml: string) => string) => writeFileSync(configFile, edit(readFileSync(configFile, 'utf8'))),
    ending: async ({ id }: { id: string }) => (await vigie.call('GET /api/asks/{id}', { id })).ending,

    /** What Codex itself recorded that its last turn ran with. */
    async lastTurn(id: string) {
      const lines = readFileSync((await vigie.task(id)).transcript, 'utf8').split('\n')
      const last = (type: string) => JSON.parse(lines.findLast((line) => line.includes(`"type":"${type}"`))).payload
      const { model, approval_policy: approval, sandbox_policy: sandbox } = last('turn_context')
      return { model, approval, sandbox: sandbox.type, mode: last('task_started').collaboration_mode_kind }
    },

    async startAfresh(id: string) {
      const { conversation } = await vigie.task(id)
      await vigie.type(id, '/new')
      await vigie.until(id, { conversation: expect.not.stringContaining(conversation) })
    },

    async stopAndResume(id: string) {
      await vigie.call('POST /api/tasks/{id}/stop', { id })
      await vigie.until(id, { session: 'closed' })
      await vigie.call('POST /api/tasks/{id}/resume', { id })
      await vigie.until(id, { session: 'running' })
    },
  }
}
