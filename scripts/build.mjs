// Builds dist/. With --server, the page is left as it is.
import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))
const dist = process.env.VIGIE_DIST ?? join(root, 'dist')
const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

// Libraries are bundled, which halves the start; only those with files of their own stay dependencies.
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { vigie: 'src/cli/main.ts', hook: 'src/hook/main.ts', 'demo-agent': 'src/cli/demo/agent.ts' },
  outdir: dist,
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  external: Object.keys(dependencies),
  banner: {
    js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
})
chmodSync(join(dist, 'vigie.js'), 0o755)

const built = new Set(Object.keys(metafile.outputs).map((path) => path.split('/').at(-1)))
for (const name of readdirSync(dist)) if (name.endsWith('.js') && !built.has(name)) rmSync(join(dist, name))

if (!process.argv.includes('--server')) {
  const vite = await import('vite')
  await vite.build({ configFile: join(root, 'vite.config.ts'), logLevel: 'warn', build: { outDir: join(dist, 'web') } })
}
