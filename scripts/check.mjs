// Runs every static check, even after one has failed.
import { join } from 'node:path'
import { installPackages } from './lib/packages.mjs'
import { fail, root, succeeds } from './lib/project.mjs'

const CHECKS = [['biome', 'check', '--error-on-warnings'], ['tsc'], ['depcruise', 'src'], ['knip']]

installPackages()
const failed = CHECKS.filter(([tool, ...args]) => {
  console.log(`> ${[tool, ...args].join(' ')}`)
  return !succeeds(join(root, 'node_modules/.bin', tool), args, { stdio: 'inherit' })
})
if (failed.length > 0) fail(`Failed: ${failed.map(([tool]) => tool).join(', ')}.`)
