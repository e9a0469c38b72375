#!/usr/bin/env node
/**
 * `vigie` itself. Compiling is much of a start, and Node 20 can keep compiled code for scripts but not for ES modules.
 * So the build has each chunk in both forms, and this runs the scripts, keeping their code beside them where it may.
 */
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Script } from 'node:vm'

/** The build gives it. Each chunk's name holds a hash, and must: V8 checks cached code by its source's length alone. */
declare const MAIN_CHUNK: string

/** By then a server has started, and V8 has not yet dropped the code that started it. */
const KEEP_AFTER_MS = 3000
const HEAP_GROWS_BY_PERCENT = 40

const words = process.argv.slice(2)
/** Only what has run is kept, and the server runs much that no command does. */
const role = words[0] === 'serve' ? 'server' : 'command'
const loaded = new Map<string, { exports: unknown }>()
const toKeep = new Map<string, Script>()
let timer: NodeJS.Timeout | undefined

/** The cache is only a short cut: it may be missing, and its folder read-only. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

function keepCode(): void {
  for (const [path, script] of toKeep) {
    attempt(() => {
      // V8 trusts what it is given, so a file must be whole or absent.
      writeFileSync(`${path}.${process.pid}`, script.createCachedData(), { flush: true })
      renameSync(`${path}.${process.pid}`, path)
    })
  }
  toKeep.clear()
}

function compile(filename: string): Script {
  const cachePath = `${filename}.${process.version}.${role}.cache`
  const cachedData = attempt(() => readFileSync(cachePath))
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData })
  if (!cachedData || script.cachedDataRejected) {
    toKeep.set(cachePath, script)
    clearTimeout(timer)
    timer = setTimeout(keepCode, KEEP_AFTER_MS).unref()
  }
  return script
}

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name)
  const known = loaded.get(name)
  if (known) return known.exports
  const filename = join(__dirname, name.replace(/\.mjs$/, '.js'))
  const chunk = { exports: {} }
  compile(filename).runInThisContext()(Object.assign(load, { resolve: require.resolve }), chunk, filename)
  loaded.set(name, chunk)
  return chunk.exports
}

/**
 * V8 lets a busy heap reach four times what is live. Set any sooner, a flag would void the cached code of the start,
 * Node's own included.
 */
function keepHeapSmall(): void {
  keepCode()
  process.getBuiltinModule('node:v8').setFlagsFromString(`--heap-growing-percent=${HEAP_GROWS_BY_PERCENT}`)
}

if (role === 'server') setTimeout(keepHeapSmall, KEEP_AFTER_MS).unref()
// A run that failed has compiled too little to be worth keeping.
process.on('exit', (status) => status === 0 && keepCode())
// The terminal interface has top-level awaits, which a script cannot hold. And one dependency is an ES module.
if (words.includes('chat') || !process.features.require_module)
  void import(pathToFileURL(join(__dirname, MAIN_CHUNK)).href)
else load(MAIN_CHUNK)
