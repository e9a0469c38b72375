import { join } from 'node:path'
import { ensureBuilt } from './fresh-build.mjs'
import { installPackages } from './packages.mjs'
import { root, succeeds } from './project.mjs'
import { ensureSystemTools } from './system-tools.mjs'

/** Prepares all that the tests need, then runs Vitest with these arguments. */
export async function runVitest(args) {
  ensureBuilt()
  installPackages('the agent CLIs that the tests drive', join(root, 'test/agent-clis'))
  await ensureSystemTools()
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', ...args]
  process.exitCode = succeeds(process.execPath, vitest, { stdio: 'inherit' }) ? 0 : 1
}
