// Builds dist/. --server leaves the page as it is. --keep-old leaves the chunks that a running server may yet load.
import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { build } from 'esbuild'
import { asScript } from './lib/as-script.mjs'
import { noticesFor } from './lib/notices.mjs'
import { dist, readJson, root } from './lib/project.mjs'
import { withoutHttp2 } from './lib/without-http2.mjs'

const NOTICES = 'THIRD-PARTY-NOTICES.txt'
const GIVE_REQUIRE =
  "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);"
/** Names are kept, so that a stack trace still reads. */
const OUTPUT = { platform: 'node', target: 'node20.19', minifyWhitespace: true, minifySyntax: true, lineLimit: 200 }

/** Libraries are bundled, which halves the start; only those with files of their own stay dependencies. */
function bundle(options) {
  return build({
    ...OUTPUT,
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    loader: { '.md': 'text' },
    // Ink names React's developer tools, and loads them only if they are installed.
    external: [...Object.keys(readJson(root, 'package.json').dependencies), 'react-devtools-core'],
    plugins: [withoutHttp2],
    metafile: true,
    logLevel: 'warning',
    ...options,
  })
}

/** Writes each chunk as a module and as a script. Returns the names of both. */
async function writeChunk({ path, text }) {
  const script = await asScript(text, OUTPUT)
  const scriptPath = path.replace(/\.mjs$/, '.js')
  writeFileSync(path, `${GIVE_REQUIRE}\n${text}`)
  if (script) writeFileSync(scriptPath, script)
  return [basename(path), basename(scriptPath)]
}

async function buildServer() {
  mkdirSync(dist, { recursive: true })
  const asModules = { format: 'esm', outExtension: { '.js': '.mjs' } }
  const { outputFiles, metafile } = await bundle({
    ...asModules,
    entryPoints: { cli: 'src/cli/main.ts' },
    entryNames: '[name]-[hash]',
    splitting: true,
    define: { 'process.env.NODE_ENV': '"production"' },
    write: false,
  })
  const chunks = (await Promise.all(outputFiles.map(writeChunk))).flat()
  const [main] = Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === 'src/cli/main.ts')
  await bundle({ ...asModules, entryPoints: { 'demo-agent': 'src/cli/demo/agent.ts' }, banner: { js: GIVE_REQUIRE } })
  // Node starts CommonJS sooner.
  await bundle({
    format: 'cjs',
    entryPoints: { vigie: 'src/cli/launcher.ts', hook: 'src/hook/main.ts' },
    define: { MAIN_CHUNK: JSON.stringify(`./${basename(main)}`) },
  })
  writeFileSync(join(dist, 'package.json'), '{ "type": "commonjs" }\n')
  chmodSync(join(dist, 'vigie.js'), 0o755)
  writeFileSync(join(dist, NOTICES), noticesFor(Object.keys(metafile.inputs)))
  return [...chunks, 'demo-agent.mjs', 'vigie.js', 'hook.js']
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
for (const name of readdirSync(dist)) {
  const isOld = /\.m?js$/.test(name) && !built.includes(name) && !process.argv.includes('--keep-old')
  if (isOld || name.includes('.cache')) rmSync(join(dist, name), { force: true })
}
if (!process.argv.includes('--server')) await buildPage()
