import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, cpSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { AgentUnderTest } from './agent-clis.ts'
import { BUILT_CLI, PROJECT, type Sandbox } from './sandbox.ts'

const NOBODY = { uid: 65_534, gid: 65_534 }

/**
 * Claude Code refuses full autonomy as root. Hands the sandbox to `nobody`, with its own copy of Node, Vigie and
 * the agent, since root's folders may be closed to others. Null when the tests do not run as root.
 */
export function asOrdinaryUser({ folder, bin }: Sandbox, agent: AgentUnderTest) {
  if (process.getuid?.() !== 0) return null
  const copy = join(folder, 'installation')
  const isBuiltFile = (path: string) => path === dirname(BUILT_CLI) || /\.(m?js|json)$/.test(path)
  cpSync(dirname(BUILT_CLI), copy, { recursive: true, filter: isBuiltFile })
  for (const name of ['@photostructure/sqlite', 'node-gyp-build']) {
    cpSync(join(PROJECT, 'node_modules', name), join(copy, 'node_modules', name), { recursive: true })
  }
  // A Node that is built on shared libraries only runs where it is.
  if (spawnSync(process.execPath, ['--version'], { ...NOBODY, env: {} }).status !== 0) {
    rmSync(join(bin, 'node'))
    copyFileSync(process.execPath, join(bin, 'node'))
  }
  copyFileSync(agent.command[0], join(copy, 'agent'))
  agent.command[0] = join(copy, 'agent')
  execFileSync('chown', ['-hR', `${NOBODY.uid}:${NOBODY.gid}`, folder])
  return { ids: NOBODY, program: [join(bin, 'node'), join(copy, 'vigie.js')] }
}
