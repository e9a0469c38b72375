// Links the product to a simulated machine. No line of src/ knows of it.
import { readFile } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { build } from 'esbuild'
import { root } from '../../scripts/lib/project.mjs'

const here = join(root, 'test/simulation')

/** All that is not real: each module, and the export that stands for it. What a model lacks fails when it is called. */
const MODELS = {
  'node:child_process': 'machine/system.ts#nothing',
  'node:crypto': 'machine/system.ts#crypto',
  'node:fs': 'machine/system.ts#fs',
  'node:fs/promises': 'machine/system.ts#fsPromises',
  'node:os': 'machine/system.ts#os',
  'node:timers/promises': 'machine/system.ts#timers',
  '@photostructure/sqlite': 'machine/system.ts#sqlite',
  'src/agents/built-in.ts': 'machine/adapters.ts#builtIn',
  'src/agents/transcript/read.ts': 'machine/adapters.ts#transcripts',
  'src/agents/transcript/watch.ts': 'machine/system.ts#watch',
  'src/forge/github/index.ts': 'machine/git.ts#gitHub',
  'src/forge/local/index.ts': 'machine/git.ts#localForge',
  'src/host/branches.ts': 'machine/git.ts#branches',
  'src/host/processes.ts': 'machine/tmux.ts#processes',
  'src/host/programs.ts': 'machine/tmux.ts#programs',
  'src/host/refs.ts': 'machine/git.ts#refs',
  'src/host/repository.ts': 'machine/git.ts#repository',
  'src/host/run.ts': 'machine/system.ts#nothing',
  'src/host/shell.ts': 'machine/git.ts#shell',
  'src/host/tmux.ts': 'machine/tmux.ts#tmux',
  'src/host/worktrees.ts': 'machine/git.ts#worktrees',
  'src/manager/runners.ts': 'machine/adapters.ts#runners',
}

const linkModels = {
  name: 'models',
  setup({ onResolve, onLoad }) {
    const names = Object.keys(MODELS).map((name) => name.replace(/^src\/.*\//, '/'))
    onResolve({ filter: new RegExp(`(${names.join('|')})$`) }, ({ path, importer }) => {
      if (!importer.startsWith(join(root, 'src'))) return
      const name = path.startsWith('.') ? relative(root, resolve(dirname(importer), path)) : path
      return name in MODELS ? { path: name, namespace: 'model' } : undefined
    })
    onLoad({ filter: /./, namespace: 'model' }, ({ path }) => {
      const [file, name] = MODELS[path].split('#')
      return { contents: `module.exports = require('./${file}').${name}`, resolveDir: here }
    })
  },
}

/** Each mutant's expression becomes a choice, made at each run, so that one build serves them all. */
async function mutatedSources(mutants) {
  const sources = new Map()
  for (const { name, file, from, to } of mutants) {
    const path = join(root, file)
    const parts = (sources.get(path) ?? (await readFile(path, 'utf8'))).split(from)
    if (parts.length !== 2)
      throw new Error(`Rewrite the mutant “${name}”: ${file} must hold this exactly once: ${from}`)
    sources.set(path, parts.join(`globalThis.choose(${JSON.stringify(name)}, () => (${to}), () => (${from}))`))
  }
  return sources
}

/** Returns the source of a worker that runs simulations. */
export async function buildWorker(mutants = []) {
  const mutated = await mutatedSources(mutants)
  const mutate = {
    name: 'mutants',
    setup({ onLoad }) {
      for (const [path, contents] of mutated)
        onLoad({ filter: new RegExp(`/${basename(path)}$`) }, (loaded) =>
          loaded.path === path ? { contents, loader: 'ts' } : undefined,
        )
    },
  }
  const { outputFiles } = await build({
    entryPoints: [join(here, 'worker.ts')],
    absWorkingDir: root,
    bundle: true,
    write: false,
    platform: 'node',
    format: 'iife',
    target: 'node20.19',
    loader: { '.md': 'text' },
    inject: [join(here, 'machine/globals.ts')],
    define: { PROJECT_FILE: JSON.stringify(join(root, 'package.json')) },
    // Only PostgreSQL and the channels of notices load these.
    external: ['pg', '@dbos-inc/*', '@slack/*', 'nodemailer', 'web-push', 'undici'],
    plugins: [linkModels, mutate],
    logLevel: 'error',
  })
  return outputFiles[0].text
}
