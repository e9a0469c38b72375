import { transform } from 'esbuild'

const OPENING = "(function (require, module, __filename) { 'use strict';"
const OWN_URL = "const __url = require('node:url').pathToFileURL(__filename).href;"

/** A chunk as a function for src/cli/launcher.ts. Null if it has a top-level await. */
export async function asScript(source, options) {
  try {
    const { code } = await transform(source, {
      ...options,
      format: 'cjs',
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': '__url' },
      logLevel: 'silent',
    })
    return `${OPENING}${source.includes('import.meta.url') ? OWN_URL : ''}${code}\n})`
  } catch (error) {
    if (error.errors?.every(({ text }) => text.startsWith('Top-level await'))) return null
    throw error
  }
}
