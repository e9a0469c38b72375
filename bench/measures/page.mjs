import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { dist } from '../../scripts/lib/project.mjs'
import { rounded } from '../lib/figures.mjs'

/** index.html names its script, and preloads all that the script imports at once. It then loads one language. */
export function page() {
  const scripts = readFileSync(join(dist, 'web/index.html'), 'utf8').match(/\/assets\/[^"]+\.js(?=")/g)
  const sizeOf = (path) => gzipSync(readFileSync(join(dist, 'web', path))).length
  const languages = readdirSync(join(dist, 'web/assets')).filter((name) => /^(en|fr|ja)-.*\.js$/.test(name))
  if (languages.length === 0) throw new Error('The page’s languages were not found in dist/web/assets.')
  const largest = Math.max(...languages.map((name) => sizeOf(`assets/${name}`)))
  const kb = scripts.reduce((sum, path) => sum + sizeOf(path), largest) / 1000
  return [
    { measure: 'First page’s JavaScript, gzipped', value: `${rounded(kb)} kB`, target: '≤ 150 kB', isMet: kb <= 150 },
  ]
}
