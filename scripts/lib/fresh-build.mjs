import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { installPackages } from './packages.mjs'
import { dist, fail, readJson, root, succeeds } from './project.mjs'

const SETTINGS = ['package.json', 'package-lock.json', 'vite.config.ts', 'scripts/build.mjs']
const RESULTS = ['vigie.js', 'web/index.html']

function modifiedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
}

function isStale() {
  const sources = readdirSync(join(root, 'src'), { recursive: true }).map((path) => join('src', path))
  const builtAt = Math.min(...RESULTS.map((path) => modifiedAt(join(dist, path))))
  return [...SETTINGS, ...sources].some((path) => modifiedAt(join(root, path)) > builtAt)
}

function requireNode() {
  const oldest = readJson(root, 'package.json').engines.node.replace('>=', '')
  if (oldest.localeCompare(process.versions.node, 'en', { numeric: true }) > 0)
    fail(`Vigie needs Node ${oldest} or later, and this is ${process.versions.node}; install a newer one.`)
}

/** Installs what is missing, and builds if a source is newer than the build. */
export function ensureBuilt() {
  requireNode()
  installPackages()
  if (!isStale()) return
  const isFirst = modifiedAt(join(dist, 'vigie.js')) === 0
  console.error(
    isFirst ? 'Building Vigie…' : 'Rebuilding Vigie; a running server keeps its version until `vigie stop`.',
  )
  if (!succeeds(process.execPath, ['scripts/build.mjs', '--keep-old']))
    fail('The build failed; mend what it reports, then retry.')
}
