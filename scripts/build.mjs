// Builds dist/. --server leaves the page as it is. --keep-old leaves the chunks that a running server may yet load.
import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { build } from 'esbuild'
import { noticesFor } from './lib/notices.mjs'
import { dist, readJson, root } from './lib/project.mjs'

const NOTICES = 'THIRD-PARTY-NOTICES.txt'

/** Libraries are bundled, which halves the start; only those with files of their own stay dependencies. */
async function buildServer() {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: { vigie: 'src/cli/main.ts', hook: 'src/hook/main.ts', 'demo-agent': 'src/cli/demo/agent.ts' },
    outdir: dist,
    bundle: true,
    splitting: true,
    loader: { '.md': 'text' },
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    external: Object.keys(readJson(root, 'package.json').dependencies),
    banner: {
      js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
    },
    // Names are kept, so that a stack trace still reads.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
    logLevel: 'warning',
  })
  chmodSync(join(dist, 'vigie.js'), 0o755)
  writeFileSync(join(dist, NOTICES), noticesFor(Object.keys(metafile.inputs)))
  return Object.keys(metafile.outputs).map((path) => basename(path))
}

async function buildPage() {
  const vite = await import('vite')
  const [source, outDir] = [join(root, 'src/web'), join(dist, 'web')]
  const { output } = await vite.build({
    configFile: join(root, 'vite.config.ts'),
    root: source,
    logLevel: 'warn',
    build: { outDir },
  })
  const scripts = output.flatMap((file) => file.moduleIds ?? []).filter((id) => !id.startsWith('\0'))
  const fonts = output.flatMap((file) => file.originalFileNames ?? []).map((path) => resolve(source, path))
  writeFileSync(join(outDir, NOTICES), noticesFor([...scripts, ...fonts]))
}

const built = await buildServer()
if (!process.argv.includes('--keep-old'))
  for (const name of readdirSync(dist)) if (name.endsWith('.js') && !built.includes(name)) rmSync(join(dist, name))
if (!process.argv.includes('--server')) await buildPage()
