// `npm test -- ARGS` prepares all that the tests need, then passes ARGS to Vitest.
import { join } from 'node:path'
import { ensureBuilt } from './lib/fresh-build.mjs'
import { installPackages } from './lib/packages.mjs'
import { root, succeeds } from './lib/project.mjs'
import { ensureSystemTools } from './lib/system-tools.mjs'

ensureBuilt()
installPackages('the agent CLIs that the tests drive', join(root, 'test/agent-clis'))
await ensureSystemTools()
const vitest = ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]
process.exitCode = succeeds(process.execPath, vitest, { stdio: 'inherit' }) ? 0 : 1
