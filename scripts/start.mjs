// `npm start -- ARGS` is `vigie ARGS`, as if typed in the same shell.
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ensureBuilt } from './lib/fresh-build.mjs'
import { dist } from './lib/project.mjs'

const SET_BY_NPM = /^(npm_.*|INIT_CWD|NODE|COLOR)$/

/** The server hands its environment to agents, whose own `npm` and tools must not be steered by this package's. */
function forgetNpm(env) {
  const folders = (env.PATH ?? '').split(delimiter)
  // npm puts every node_modules/.bin up to the root in front, and this folder after them.
  env.PATH = folders.slice(folders.findLastIndex((folder) => folder.endsWith('node-gyp-bin')) + 1).join(delimiter)
  for (const name of Object.keys(env)) if (SET_BY_NPM.test(name)) delete env[name]
}

ensureBuilt()
process.chdir(process.env.INIT_CWD ?? '.')
process.env.PWD = process.cwd()
forgetNpm(process.env)
await import(pathToFileURL(join(dist, 'vigie.js')).href)
